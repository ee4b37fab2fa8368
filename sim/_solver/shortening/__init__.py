"""Turning a search's steps into a short line of ordinary moves. Start at `lines`."""
