"""The built-in strategies, one module each, named as in `BUILT_INS`; `python` plays users' own.

A module has `new_player(rules, parameters)`, which makes the strategy's own record, and the kernel
`play(player, table, first_seed, lines)`.
"""
