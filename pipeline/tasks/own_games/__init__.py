"""Users' own deals and games: reading their files, solving the deals, and storing the games."""
