"""Putting results before people: the registry of analyses, wording, charts and the report."""
