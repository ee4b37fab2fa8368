"""How and why games are lost."""
