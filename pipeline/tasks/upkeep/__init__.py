"""Looking after a store: checking, repairing, pruning and copying it."""
