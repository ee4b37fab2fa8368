"""Analyses of the games that users have imported."""
