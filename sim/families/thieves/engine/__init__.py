"""The compiled rules of play, written once for batches, `Position` and every strategy."""
