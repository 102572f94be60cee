"""A model as states and arcs. An n-gram's state is its history; any other model's is all the text so far."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.models.base import Model
from lmexplorer.models.capabilities import HasNgrams
from lmexplorer.models.likeliest import likeliest
from lmexplorer.text.text import END, START, SYMBOLS

State = tuple[int, ...]
MOST_ARCS = 12
"""From one state."""
_FEW_STATES = 24
_ROOT_TOKENS = 3


class Transition(NamedTuple):
    """An arc: in `source`, the chain writes `word` and moves to `target`."""

    source: State
    word: int
    target: State
    probability: float
    seen: bool
    """False if only smoothing gives it a probability."""


def is_end(state: State) -> bool:
    return state[-1:] == (END,)


class Chain:
    def __init__(self, model: Model, memory: int | None = None) -> None:
        """A `memory` shorter than the model's own gives the chain that the model backs off to."""
        self.model, self.vocabulary = model, model.vocabulary
        self.ngram = model if isinstance(model, HasNgrams) else None
        window = self.ngram.window if self.ngram else 0
        self.memory = max(min(memory or window, window), 1)
        self.backed_off = self.memory < window
        self.start: State = (START,) if self.ngram and self.vocabulary.conventions.start else ()
        self._likeliest: dict[State, list[Transition]] = {}
        self._steps: dict[tuple[State, int], Transition] = {}

    def state(self, context: Ints) -> State:
        """Where the chain is after the beginning of a text."""
        if self.ngram is None:
            # Such a model may read across sentences. The start symbol tells this from a state that has ended.
            return (*context.tolist(), START) if END in context[-1:] else tuple(context.tolist())
        state = self.start
        for word in context.tolist():
            state = self.resumed(self.after(state, word))
        return state

    def after(self, state: State, word: int) -> State:
        if self.ngram is None:
            return (*state, word)
        if word in (START, END):
            return self.start if word == START else (END,)
        return (*state, word)[-self.memory :]

    def resumed(self, state: State) -> State:
        """The end of one sentence is the start of the next."""
        return self.start if is_end(state) else state

    def distribution(self, state: State) -> Floats:
        if self.ngram:
            return self.ngram.distribution_after(state)
        return self.model.distribution(np.array([word for word in state if word != START], np.int32))

    def likeliest(self, state: State) -> list[Transition]:
        """The likeliest arcs from a state, the likeliest first."""
        if is_end(state):
            return []
        if state not in self._likeliest:
            p = self.distribution(state)
            words = likeliest(p, MOST_ARCS + 1, np.flatnonzero(p)).tolist()
            self._likeliest[state] = [self._step(state, word, p) for word in words if word != START]
        return self._likeliest[state]

    def step(self, state: State, word: int) -> Transition:
        return self._steps.get((state, word)) or self._step(state, word, self.distribution(state))

    def follow(self, state: State, words: Sequence[int]) -> list[Transition]:
        """The path that writes `words`, as far as the sentence's end or an arc of probability zero."""
        path: list[Transition] = []
        for word in words:
            path.append(self.step(state, word))
            if is_end(state := path[-1].target) or not path[-1].probability:
                break
        return path

    def greedy(self, length: int) -> list[Transition]:
        """The path from the start that always takes the likeliest arc."""
        path, state = list[Transition](), self.start
        while len(path) < length and (arcs := self.likeliest(state)):
            path.append(arcs[0])
            state = arcs[0].target
        return path

    def draw(self, state: State, rng: np.random.Generator) -> Transition:
        """One step of a random walk."""
        p = self.distribution(state := self.resumed(state))
        return self._step(state, int(rng.choice(len(p), p=p / p.sum())), p)

    def between(self, states: Sequence[State]) -> dict[tuple[int, int], Transition]:
        """Every arc there can be from one of these states to another, by their places in the list."""
        arcs: dict[tuple[int, int], Transition] = {}
        for row, source in enumerate(states):
            words = {
                (row, column): target[-1]
                for column, target in enumerate(states)
                if target and self.vocabulary.predicted[target[-1]]
                if not is_end(source) and self.after(source, target[-1]) == target
            }
            if any((source, word) not in self._steps for word in words.values()):
                p = self.distribution(source)
                arcs |= {cell: self._step(source, word, p) for cell, word in words.items()}
            else:
                arcs |= {cell: self._steps[source, word] for cell, word in words.items()}
        return arcs

    def seen_from(self, state: State) -> list[int]:
        """The words that followed a state in training, or a few more than could be drawn."""
        assert self.ngram
        if is_end(state):
            return []
        if not (history := self._history(state)):
            seen = self.vocabulary.predicted & (self.vocabulary.counts > 0)
            return [word for word in np.flatnonzero(seen)[: _FEW_STATES + 1].tolist() if word != START]
        trie = self.ngram.trie
        words: list[int] = trie[len(history) + 1].words[trie.after(history)][: _FEW_STATES + 1].tolist()
        return [word for word in words if self.vocabulary.predicted[word]]

    def whole(self) -> list[State]:
        """All the states that the training text visits, if they are few enough to draw; otherwise none."""
        states = [self.start] if self.ngram and self.seen_from(self.start) else []
        for state in states:
            targets = dict.fromkeys(self.after(state, word) for word in self.seen_from(state))
            states += [target for target in targets if target not in states]
            if len(states) > _FEW_STATES:
                return []
        return states

    def name(self, state: State, root: bool = False) -> str:
        """In a tree, the path to a state spells out all but its last token."""
        if not state:
            return "start" if self.ngram else SYMBOLS[START]
        kept = len(state) if self.ngram else _ROOT_TOKENS if root else 1
        words = self.vocabulary.decode(state[-kept:])
        return ("…" if root and len(state) > kept else "") + self.vocabulary.tokenizer.separator.join(words)

    def _history(self, state: State) -> State:
        return state if self.model.window else ()

    def _step(self, state: State, word: int, p: Floats) -> Transition:
        seen = True
        if self.ngram and (history := self._history(state)):
            seen = self.ngram.trie.row((*history, word)) >= 0
        elif self.ngram and self.vocabulary.counts.any():
            seen = bool(self.vocabulary.counts[word])
        step = self._steps[state, word] = Transition(
            state, word, self.after(state, word), float(p[word]), seen
        )
        return step
