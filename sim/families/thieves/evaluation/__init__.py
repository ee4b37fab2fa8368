"""How promising a position looks: a quick score from weighted features, and a small network."""
