"""The solver, which sees every card. `deciding` chooses among its methods.

- `quick` looks for a win with `beam`, which may miss one. It proves losses with the complete
  search, by way of `proof_steps`, and with the relaxed game `floating`.
- `order_game` decides full deals with a SAT solver.
- `cycling_game` decides one-pack games whose stock is turned again and again, such as Klondike.
- `scope` says for which rule options each proof holds, and `turning` makes moves of steps.
"""
