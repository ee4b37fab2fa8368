"""Failures that are not the input's fault. Each message names the cause and the fix."""


class StoreError(Exception):
    """A store that is busy, damaged or cannot be written."""


class RunError(Exception):
    """A run that could not go on. The games finished before it are kept."""
