"""The solver, which sees every card.

`solving` chooses among the methods, and `postmortems` applies them along a lost game.

- The quick search (`quick`, `proofs`) hunts for wins and searches small games completely.
- The order game decides full deals with a SAT solver. Start at `order_game`, then `order_search`.
- The cycling game (`cycling`) decides one-pack games whose stock goes round, such as Klondike.
- `scope` says for which rule options each proof holds, and `lines` makes a win short.
"""
