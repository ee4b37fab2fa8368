"""The compiled strategies, one module each, named as in `BUILT_INS`.

Each has `new_player(rules, parameters)`, which makes the strategy's own record, and
`play(player, table, first_seed, lines)`, which fills `lines` with games.
"""
