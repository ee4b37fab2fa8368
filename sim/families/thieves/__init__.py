"""Forty Thieves and the games that differ from it by options, such as Robie and Klondike."""
