"""Strategies: the registry of built-in ones, users' own, and playing games with either."""
