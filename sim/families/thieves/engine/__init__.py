"""The compiled rules of play, written once for batches, `Position` and every strategy.

Compiled code checks no bounds. It is safe because every buffer is sized from the limits in
`sim.cards`, and because only valid boards and legal moves reach it.
"""
