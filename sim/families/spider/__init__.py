"""Spider, in which whole runs go home, and the stock deals a card to every column."""
