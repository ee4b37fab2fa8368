"""Studies: from a file or arguments to the ranges of seeds to play. See docs/studies.md."""
