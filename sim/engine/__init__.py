"""What every family's engine shares: the game loop, its log, and following a person's moves.

Compiled code checks no bounds. It is safe because every buffer is sized from the limits in
`sim.cards`, and because only valid boards and legal moves reach it.
"""
