"""Graded deals for game makers. They are worked out afresh, so they need no store."""
