"""Deciding a position with a SAT solver. Read `game` for the terms, and then `search`."""
