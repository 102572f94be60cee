"""Choosing the part of a chain that is drawn."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from lmexplorer.topics.markov.chain import Chain, State, Transition, is_end

_USUAL_ARCS, _FIRST_ARCS = 3, 2
_NOTABLE = 0.1  # the probability from which a small chain shows an arc that was never seen
_COLUMNS, _ROWS = 4, 6  # what a first view may fill, if it has a dozen or so states
_DOZEN = 16


@dataclass
class Subgraph:
    """Some states, in the order in which they were reached, and some arcs between them."""

    depths: dict[State, int] = field(default_factory=dict)
    arcs: dict[tuple[State, int], Transition] = field(default_factory=dict)
    opened: set[State] = field(default_factory=set)

    def add(self, step: Transition) -> None:
        self.depths.setdefault(step.target, self.depths.setdefault(step.source, 0) + 1)
        self.arcs[step.source, step.word] = step

    def hidden(self, state: State) -> float:
        """The probability of the arcs from a state that are not drawn."""
        drawn = sum(step.probability for step in self.arcs.values() if step.source == state)
        return max(0.0, round(1 - drawn, 12))


@dataclass(frozen=True)
class SubgraphChooser:
    chain: Chain
    top: int | None = None
    """The most arcs from a state. None is a few, or in a small chain all that were seen."""
    threshold: float = 0.0

    def arcs(self, state: State, usual: int = _USUAL_ARCS) -> list[Transition]:
        likeliest = self.chain.likeliest(state)[: self.top or usual]
        return [step for step in likeliest if step.probability >= self.threshold]

    def first_view(self, root: State, states: int) -> list[State]:
        """The states to open at first: column by column, the likeliest first, while their arcs fit."""
        growth = max(states / _DOZEN, 1) ** 0.5
        reach, depths, opened, waiting = {root: 1.0}, {root: 0}, list[State](), [root]
        while waiting and len(depths) < states:
            waiting.remove(state := min(waiting, key=lambda each: (depths[each], -reach[each])))
            arcs, depth = self.arcs(state, _USUAL_ARCS if state == root else _FIRST_ARCS), depths[state] + 1
            new = [step for step in arcs if step.target not in depths]
            rows = Counter(depths.values())[depth] + len(new)
            fits = depth < _COLUMNS * growth and rows <= _ROWS * growth and len(depths) + len(new) <= states
            # Arcs within a crowded column are hard to follow, so the user is left to ask for them.
            others = {step.target for step in arcs if not is_end(step.target)} - {state}
            sideways = growth == 1 and depth > 2 and depth - 1 in map(depths.get, others)
            if state == root or (fits and not sideways):
                opened.append(state)
                for step in new:
                    reach[step.target], depths[step.target] = reach[state] * step.probability, depth
                    waiting.append(step.target)
        return opened

    def around(
        self, root: State, states: int, toggled: Collection[State] = (), path: Sequence[Transition] = ()
    ) -> Subgraph:
        """A small chain whole, or else what follows `root`; with `path`, and `toggled` opened or shut."""
        whole = self.chain.whole()
        subgraph = Subgraph({self.chain.start if whole else root: 0})
        first = {*(whole or self.first_view(root, states))} - {root}
        opened = {*first, root} ^ set(toggled)

        def spread() -> None:
            while due := [each for each in subgraph.depths if each in opened and each not in subgraph.opened]:
                for state in due:
                    subgraph.opened.add(state)
                    usual = _FIRST_ARCS if state in first else _USUAL_ARCS
                    for step in self._seen(state) if state in whole else self.arcs(state, usual):
                        subgraph.add(step)

        spread()
        if root not in whole:
            subgraph.depths.setdefault(root, 0)
        for step in path:
            subgraph.add(step)
        spread()
        # A small chain gains no states by smoothing, only arcs: otherwise it would not be small.
        for state in whole:
            for step in self.arcs(state) if state in subgraph.opened else ():
                if step.target in subgraph.depths and (self.top or step.probability >= _NOTABLE):
                    subgraph.add(step)
        return subgraph

    def along(self, root: State, path: Sequence[Transition], rivals: int) -> Subgraph:
        """A path with some of the arcs that it passed over, and those that it may take next."""
        subgraph = Subgraph({path[0].source if path else root: 0})
        for step in path:
            subgraph.add(step)
        for step in path:
            subgraph.opened.add(step.source)
            others = [each for each in self.arcs(step.source) if each.word != step.word] if rivals else []
            for other in others[:rivals]:
                # An arc to a distant part of the path would cross all that lies between.
                here = subgraph.depths[step.source]
                if abs(subgraph.depths.get(other.target, here) - here) <= 1:
                    subgraph.add(other)
        subgraph.opened.add(root)
        for step in self.arcs(root):
            subgraph.add(step)
        return subgraph

    def _seen(self, state: State) -> list[Transition]:
        steps = [self.chain.step(state, word) for word in self.chain.seen_from(state)]
        steps.sort(key=lambda step: -step.probability)
        return [step for step in steps[: self.top] if step.probability >= self.threshold]
