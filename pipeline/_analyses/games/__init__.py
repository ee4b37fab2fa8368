"""Single games, and what is proved about them."""
