"""Studies: what games to play. docs/studies.md describes the file."""
