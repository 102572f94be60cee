"""The best paths through a lattice. A score is a log₂ probability, so scores add along a path.

`beam_search` builds its lattice as it goes, and so takes any language model. `viterbi` is the exact
search of a lattice that is given whole, as a table of states for each position.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from lmexplorer.core.arrays import Floats, Ints


class SearchPath(NamedTuple):
    score: float = 0.0
    labels: tuple[Any, ...] = ()
    position: int = 0
    """How much of the input is used up."""
    state: Hashable = None
    """All that the rest of the path depends on, such as an n-gram history. None is the whole path."""

    def then(self, label: Any, score: float, state: Hashable = None, step: int = 1) -> "SearchPath":
        return SearchPath(self.score + score, (*self.labels, label), self.position + step, state)


def beam_search(
    length: int,
    extend: Callable[[list[SearchPath]], Iterable[SearchPath]],
    width: int,
    best: int = 1,
    start: Hashable = None,
) -> list[SearchPath]:
    """The `best` paths that reach position `length`, best first; fewer, or none, if the rest die out.

    `extend` is given the `width` best paths to one position, all at once so that it can score them
    together, and yields their continuations (`SearchPath.then`), each at least one step further on.
    """
    reached: list[list[SearchPath]] = [[] for _ in range(length + 1)]
    reached[0].append(SearchPath(state=start))
    for paths in reached[:-1]:
        if beam := list(islice(_recombined(paths, best), width)):
            for path in extend(beam):
                reached[min(path.position, length)].append(path)
    return list(islice(_recombined(reached[-1], best), best))


def _recombined(paths: list[SearchPath], best: int) -> Iterable[SearchPath]:
    """Paths in the same state have the same future, so only the `best` of them can win."""
    seen: Counter[Hashable] = Counter()
    for path in sorted(paths, key=lambda path: -path.score):
        seen[path.state] += 1
        if path.score > -np.inf and (path.state is None or seen[path.state] <= best):
            yield path


def viterbi(emissions: Floats, transitions: Floats, first: Floats | float = 0.0) -> tuple[Ints, Floats]:
    """The best sequence of states, and the score of the best path into every state (positions × states).

    `emissions` is positions × states. `transitions` is from × to, or one such table for each position,
    where table i leads into position i and table 0 is not read. `first` scores the opening state.
    """
    length, states = emissions.shape
    transitions = np.broadcast_to(transitions, (length, states, states))
    lattice, back = np.array(emissions, float), np.zeros((length, states), np.intp)
    lattice[:1] += first
    for i in range(1, length):
        arcs = lattice[i - 1, :, None] + transitions[i]
        back[i] = arcs.argmax(axis=0)
        lattice[i] += arcs.max(axis=0)
    path = lattice.argmax(axis=1)
    for i in range(length - 1, 0, -1):
        path[i - 1] = back[i, path[i]]
    return path, lattice
