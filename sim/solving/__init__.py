"""`solve` and `postmortem`, which hand each position to its family's solver."""
