"""The few array idioms from which the trie is built and searched."""

import numpy as np

from lmexplorer.core.arrays import Bools, Ints

_HALVINGS = 3  # steps of a binary search before the ranges that are done are set aside

# glibc returns freed memory to the system at once, and each temporary array must then fault its pages in
# again. Freeing one large block raises that threshold (M_MMAP_THRESHOLD in mallopt(3)). It is never touched.
np.empty(31 << 20, np.uint8)


def pair_keys(major: Ints, minor: Ints, minor_bits: int) -> Ints:
    """One number for each pair, which sorts as the pair does."""
    keys: Ints = np.left_shift(major, minor_bits, dtype=np.int64)
    keys |= minor
    return keys


def sort_with_order(keys: Ints, places: Ints | None = None) -> tuple[Ints, Ints]:
    """The keys in order, and where each came from: its index, or else its entry in `places`.

    Both arrays, of 64-bit numbers, are overwritten.
    """
    places = np.arange(len(keys)) if places is None else places
    bits = int(places.max(initial=0)).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order], places[order]
    # Carrying the position in the spare bits is several times faster than argsort.
    keys <<= bits
    keys |= places
    keys.sort()
    np.bitwise_and(keys, (1 << bits) - 1, out=places)
    keys >>= bits
    return keys, places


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
    places = starts.copy()
    unsettled = np.flatnonzero(sizes > 1)
    low, size, wanted = places.take(unsettled), sizes.take(unsettled), wanted.take(unsettled)
    while len(unsettled):
        for _ in range(_HALVINGS):
            half = size >> 1
            size -= half
            # Step over the lower half, or by 0. `np.where` would mispredict every other branch.
            # Every place is in range, and "wrap" is the quickest way to say so.
            half *= values.take(low + half, mode="wrap") <= wanted
            low += half
        places[unsettled] = low
        left = np.flatnonzero(size > 1)
        unsettled, low, size, wanted = (
            unsettled.take(left),
            low.take(left),
            size.take(left),
            wanted.take(left),
        )
    return places.astype(np.intp)


def offsets(sizes: Ints) -> Ints:
    """0 and the running totals."""
    result = np.zeros(len(sizes) + 1, np.int32 if sizes.sum() < 2**31 else np.int64)
    result[1:] = sizes
    return np.cumsum(result, out=result)


def narrow(values: Ints) -> Ints:
    """Whole numbers from 0 up, in the smallest type that holds them."""
    return values.astype(np.min_scalar_type(int(values.max(initial=0))), copy=False)
