"""Looking after a store: pruning it, checking it and mending it."""
