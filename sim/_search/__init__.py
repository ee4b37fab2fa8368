"""The solver's compiled searches. They see every card.

`hunt` looks for wins, by any shortcut. `exhaust` and `floating` prove losses; they prune only by
the rules in `steps`, `relaxed` and `floating`, each of which carries its argument.
"""
