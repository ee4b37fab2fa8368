"""A fair review of a game: its chances, its mistakes and its luck, from only the cards in sight."""
