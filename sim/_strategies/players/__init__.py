"""The built-in strategies, one module each, named as in `BUILT_INS`. `python` plays users' own.

Each has `new_player(rules, parameters)`, which makes the strategy's own record, and
`play(player, table, first_seed, lines)`, which fills `lines` with games. The modules `peeking`,
`progress`, `runs` and `script` are not strategies, but parts of them.
"""
