"""The random generator: SplitMix64, as docs/rules.md specifies it. Deals depend on every bit."""

from typing import Any

import numpy as np

from sim._compile.bits import signed
from sim._compile.jit import inline

# Words are passed as int64 and worked on as uint64, where overflow is defined.
_word: Any = np.uint64
_GAMMA = _word(0x9E3779B97F4A7C15)
_FIRST_FACTOR = _word(0xBF58476D1CE4E5B9)
_SECOND_FACTOR = _word(0x94D049BB133111EB)
_HALF = 32
_LOW_HALF = (1 << _HALF) - 1


@inline
def mix(number: int) -> int:
    """Scramble a word; no two words give the same result."""
    word = _word(number)
    word = (word ^ word >> _word(30)) * _FIRST_FACTOR
    word = (word ^ word >> _word(27)) * _SECOND_FACTOR
    return signed(word ^ word >> _word(31))


@inline
def advance(state: int) -> int:
    return signed(_word(state) + _GAMMA)


@inline
def random_below(state: int, bound: int) -> tuple[int, int]:
    """The next state, and a number from 0 to `bound - 1` with no bias (Lemire's method)."""
    while True:
        state = advance(state)
        product = (mix(state) >> _HALF & _LOW_HALF) * bound
        remainder = product & _LOW_HALF
        if remainder >= bound or remainder >= (1 << _HALF) % bound:
            return state, product >> _HALF
