"""Crescent, in which each suit is built both up and down, and a redeal rotates the columns."""
