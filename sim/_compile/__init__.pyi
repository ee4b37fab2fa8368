from .bits import (
    count as count,
    has as has,
    lowest as lowest,
    only as only,
    signed as signed,
    unsigned as unsigned,
    without_lowest as without_lowest,
)
from .heap import heap_pop as heap_pop, heap_push as heap_push
from .jit import inline as inline, kernel as kernel, routine as routine
from .notice import (
    announce_compiling as announce_compiling,
    set_compile_announcer as set_compile_announcer,
)
from .record import Array as Array, Record as Record, copy_into as copy_into, field as field
from .rng import advance as advance, mix as mix, random_below as random_below
from .vectors import (
    ROW_LENGTH as ROW_LENGTH,
    add_rows as add_rows,
    add_to_rows as add_to_rows,
    dot as dot,
)
