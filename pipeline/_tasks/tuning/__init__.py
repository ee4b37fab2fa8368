"""Tuning a strategy's weights. It plays games, and stores none."""
