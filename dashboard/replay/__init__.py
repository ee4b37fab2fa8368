"""The replay page: finding a game, watching it, and playing on from it."""
