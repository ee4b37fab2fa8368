"""Reading and drawing the positions of any family."""
