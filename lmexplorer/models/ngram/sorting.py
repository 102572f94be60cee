"""The few array idioms from which the trie is built and searched."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

import numpy as np

from lmexplorer.core.arrays import Bools, Ints

_AHEAD = 8
_HALVINGS = 4  # steps of a binary search before the ranges that are done are set aside
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# glibc returns freed memory to the system at once, and each temporary array must then fault its pages in
# again. Freeing one large block raises that threshold (M_MMAP_THRESHOLD in mallopt(3)). It is never touched.
np.empty(1 << 24, np.uint8)


def pair_keys(major: Ints, minor: Ints, minor_bits: int) -> Ints:
    """One number for each pair, which sorts as the pair does."""
    keys: Ints = np.left_shift(major, minor_bits, dtype=np.int64)
    keys |= minor
    return keys


def sort_with_order(keys: Ints, places: Ints | None = None) -> tuple[Ints, Ints]:
    """The keys in order, and where each came from: its index, or else its entry in the ascending `places`."""
    places = np.arange(len(keys)) if places is None else places
    bits = int(places[-1:].sum()).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order], places[order]
    # Carrying the position in the spare bits is several times faster than argsort.
    packed = pair_keys(keys, places, bits)
    packed.sort()
    order = packed & ((1 << bits) - 1)
    packed >>= bits
    return packed, order


def run_starts(ordered: Ints) -> Bools:
    """Which values differ from the one before."""
    first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return first


def runs(ordered: Ints) -> tuple[Ints, Ints]:
    """Where each run of equal values begins, and the number of the run that each value is in."""
    first = run_starts(ordered)
    run = first.astype(np.intp)
    run[:1] = 0
    return np.flatnonzero(first), np.cumsum(run, out=run)


def search_ranges(values: Ints, starts: Ints, sizes: Ints, wanted: Ints) -> Ints:
    """Binary search in many sorted ranges at once: where each wanted value is, if it is in its range."""
    places = starts.astype(np.intp)
    unsettled = np.flatnonzero(sizes > 1)
    low, size, wanted = places.take(unsettled), sizes.take(unsettled).astype(np.intp), wanted.take(unsettled)
    while len(unsettled):
        for _ in range(_HALVINGS):
            half = size >> 1
            size -= half
            # Step over the lower half, or by 0. `np.where` would mispredict every other branch.
            half *= values.take(low + half) <= wanted
            low += half
        places[unsettled] = low
        left = np.flatnonzero(size > 1)
        unsettled, low, size, wanted = (
            unsettled.take(left),
            low.take(left),
            size.take(left),
            wanted.take(left),
        )
    return places


def offsets(sizes: Ints) -> Ints:
    """0 and the running totals."""
    result = np.zeros(len(sizes) + 1, np.int32 if sizes.sum() < 2**31 else np.int64)
    result[1:] = sizes
    return np.cumsum(result, out=result)


def narrow(values: Ints) -> Ints:
    """Whole numbers from 0 up, in the smallest type that holds them."""
    return values.astype(np.min_scalar_type(int(values.max(initial=0))), copy=False)


def do_in_parallel(work: Callable[[_Item], None], items: Sequence[_Item]) -> None:
    """`in_parallel` for work that writes its results into shared arrays."""
    for _ in in_parallel(work, items):
        pass


def in_parallel(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> Iterator[_Result]:
    """`map` on two threads, which pays because NumPy releases the GIL."""
    if len(items) < 2:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor  # late, as predicting needs no threads

    with ThreadPoolExecutor(2) as pool:
        # Only a few results ahead, so that a slow consumer does not leave them all in memory.
        pending = deque(pool.submit(work, item) for item in items[:_AHEAD])
        for item in items[_AHEAD:]:
            yield pending.popleft().result()
            pending.append(pool.submit(work, item))
        while pending:
            yield pending.popleft().result()


def in_background(items: Iterable[_Item]) -> Iterator[_Item]:
    """The same items, made on another thread while the caller works on the earlier ones."""
    from concurrent.futures import Future, ThreadPoolExecutor

    made = iter(items)
    with ThreadPoolExecutor(1) as pool:
        pending: deque[Future[list[_Item]]] = deque(pool.submit(list, islice(made, 1)) for _ in range(_AHEAD))
        while one_item := pending.popleft().result():
            pending.append(pool.submit(list, islice(made, 1)))
            yield from one_item
