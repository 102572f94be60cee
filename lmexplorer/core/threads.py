"""Sharing array work between two threads, which pays because NumPy releases the GIL."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

_AHEAD = 8
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def do_in_parallel(work: Callable[[_Item], object], items: Sequence[_Item]) -> None:
    """For work that writes its results into shared arrays. This thread does its share."""
    waiting = iter(items)

    def work_through() -> None:
        for item in waiting:
            work(item)

    if len(items) < 2:
        work_through()
        return
    from concurrent.futures import ThreadPoolExecutor  # late, as predicting needs no threads

    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(work_through)
        work_through()
        other.result()


def in_parallel(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> Iterator[_Result]:
    """`map` on two other threads."""
    if len(items) < 2:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(2) as pool:
        # Only a few results ahead, so that a slow consumer does not leave them all in memory.
        pending = deque(pool.submit(work, item) for item in items[:_AHEAD])
        for item in items[_AHEAD:]:
            yield pending.popleft().result()
            pending.append(pool.submit(work, item))
        while pending:
            yield pending.popleft().result()
