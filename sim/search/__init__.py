"""The searches that families share, and the neural network that guides them.

Every family uses `network`, `complete_search` and `shortening`. Spider and Crescent also have all
their players and their solver from here, by way of `guided_search`.
"""
