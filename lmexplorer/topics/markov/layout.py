"""Placing states from left to right. Columns are one unit apart, and so at least are the states in each."""

from collections.abc import Sequence
from itertools import combinations, count
from random import Random
from statistics import fmean

from lmexplorer.topics.markov.chain import State, is_end
from lmexplorer.topics.markov.subgraph import Subgraph

Places = dict[State, tuple[float, float]]
Link = tuple[State, State, float]
"""An arc that leads to the right, with its probability."""
_SWEEPS, _TRIES = 3, 6
_LEAST_PULL = 0.2  # so that an unlikely arc still counts
_ROOMY = 7  # rows, beyond which a picture is no taller than its tallest column
_WIDEST = 7  # columns


def arrange(subgraph: Subgraph, spine: Sequence[State] = ()) -> Places:
    """A column for each step from the first state, with the `spine` in a straight line."""
    depths = _columns(subgraph)
    columns = [[state for state in depths if depths[state] == depth] for depth in sorted({*depths.values()})]
    steps = (step for step in subgraph.arcs.values() if depths[step.source] < depths[step.target])
    links = [(step.source, step.target, step.probability + _LEAST_PULL) for step in steps]
    y, rng = _heights(columns, links), Random(0)
    if not spine and _crossings(links, depths, y):
        shuffled = ([rng.sample(column, len(column)) for column in columns] for _ in range(_TRIES))
        trials = [y, *(_heights(each, links) for each in shuffled)]
        y = min(trials, key=lambda trial: _crossings(links, depths, trial))
    for column in columns if spine else ():
        middle = next((state for state in column if state in spine), None)
        others = [state for state in column if state != middle]
        above = len(others) // 2 if middle is None else (len(others) + 1) // 2
        others[above:above] = [] if middle is None else [middle]
        y |= {state: row - above for row, state in enumerate(others)}
    return _folded(columns, y)


def extend(subgraph: Subgraph, places: Places) -> Places:
    """Leave every placed state where it is, and put each new one in free room after its source."""
    places = {state: place for state, place in places.items() if state in subgraph.depths}
    for source in subgraph.depths:
        if source not in places:
            places[source] = _free(places, 0, 0)
        targets = (step.target for step in subgraph.arcs.values() if step.source == source)
        new, (x, y) = [target for target in targets if target not in places], places[source]
        taken = dict(places)
        for target in new:
            taken[target] = _free(taken, x + 1, y - (len(new) + 1) % 2 / 2)
        places |= zip(new, sorted((taken[target] for target in new), key=lambda at: at[1]), strict=True)
    return places


def _heights(columns: list[list[State]], links: list[Link]) -> dict[State, float]:
    """Each state is drawn to the mean height of its neighbours on one side, then the other (Sugiyama)."""
    y = {state: row - (len(column) - 1) / 2 for column in columns for row, state in enumerate(column)}
    before, after = ({state: dict[State, float]() for state in y} for _ in range(2))
    for source, target, pull in links:
        before[target][source] = after[source][target] = pull
    tallest = max(map(len, columns))
    reach = max(tallest - 1, min(tallest + 1, _ROOMY)) / 2
    for sweep in range(2 * _SWEEPS):
        neighbours = after if sweep % 2 else before
        for column in reversed(columns) if sweep % 2 else columns:
            pulls = {state: neighbours[state] or {state: 1} for state in column}
            wanted = {state: fmean([y[each] for each in by], [*by.values()]) for state, by in pulls.items()}
            if not sweep % 2:
                column.sort(key=lambda state: round(wanted[state], 9))  # siblings keep their order
            y |= zip(column, _spaced([wanted[state] for state in column], reach), strict=True)
    return y


def _crossings(links: list[Link], depths: dict[State, int], y: dict[State, float]) -> float:
    """Weighted, since it matters most that the thick arcs do not cross."""
    crossings = (
        p * q
        for (a, b, p), (c, d, q) in combinations(links, 2)
        if depths[a] == depths[c] and (y[a] - y[c]) * (y[b] - y[d]) < 0
    )
    return round(sum(crossings), 9)


def _free(places: Places, x: float, y: float) -> tuple[float, float]:
    near = [row for column, row in places.values() if abs(column - x) < 0.8]
    rows = (y + side * quarters / 4 for quarters in count() for side in (1, -1))
    return x, next(row for row in rows if all(abs(row - other) > 0.99 for other in near))


def _columns(subgraph: Subgraph) -> dict[State, int]:
    """By depth, but a chain's one end state goes after all that leads to it."""
    depths = dict(subgraph.depths)
    for step in subgraph.arcs.values():
        if is_end(step.target):
            depths[step.target] = max(depths[step.target], depths[step.source] + 1)
    return depths


def _spaced(wanted: list[float], reach: float) -> list[float]:
    """The nearest heights that are in order, a unit apart and within `reach` (pool adjacent violators)."""
    pools: list[list[float]] = []
    for row, height in enumerate(wanted):
        pools.append([height - row])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    levels = (min(max(fmean(pool), -reach), reach + 1 - len(wanted)) for pool in pools for _ in pool)
    return [row + level for row, level in enumerate(levels)]


def _folded(columns: list[list[State]], y: dict[State, float]) -> Places:
    """Too many columns for one line turn back at its end, so that no arc has to cross the page."""
    lines = -(-len(columns) // _WIDEST)
    width, places, floor = -(-len(columns) // lines), Places(), 0.0
    for line in range(lines):
        band = columns[line * width : (line + 1) * width]
        way = -1 if line % 2 else 1  # upside down too, so that nothing stands in the way of the turn
        heights = [way * y[state] for column in band for state in column]
        shift = floor - min(heights) if line else 0
        for x, column in zip(range(width)[::way], band, strict=False):
            places |= {state: (x, way * y[state] + shift) for state in column}
        floor = max(heights) + shift + 1.2
    return places
