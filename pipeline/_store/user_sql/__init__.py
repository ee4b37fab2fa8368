"""Running users' own SQL."""
