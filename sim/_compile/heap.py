"""A priority queue of integers, greatest first, in an array whose slot 0 holds its size."""

from sim._compile.jit import inline
from sim._compile.record import Array


@inline
def heap_push(heap: Array, entry: int) -> None:
    heap[0] += 1
    slot = heap[0]
    while slot > 1 and heap[slot >> 1] < entry:
        heap[slot] = heap[slot >> 1]
        slot >>= 1
    heap[slot] = entry


@inline
def heap_pop(heap: Array) -> int:
    greatest, last = heap[1], heap[heap[0]]
    heap[0] -= 1
    slot = 1
    while 2 * slot <= heap[0]:
        child = 2 * slot
        child += heap[child + 1] > heap[child]  # the slot past the end still holds `last`
        if heap[child] <= last:
            break
        heap[slot] = heap[child]
        slot = child
    heap[slot] = last
    return greatest
