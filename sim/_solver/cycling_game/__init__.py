"""Deciding a one-pack game whose stock may be turned again. `search` has the argument."""
