"""The compiled searches.

`foresight` and `rollouts` serve the fair players, and are never given the hidden cards. The rest
are the solver's.

`hunt` looks for wins, by any shortcut. `exhaust` and `floating` prove losses; they prune only by
the rules in `steps`, `relaxed` and `floating`, each of which carries its argument.
"""
