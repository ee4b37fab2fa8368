"""How often games are won, and how many deals can be."""
