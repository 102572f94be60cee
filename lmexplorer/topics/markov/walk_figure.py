"""A random walk through a Markov chain, and the text that it writes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import setting
from lmexplorer.figures.spec import Column, Graph, Passage, Table
from lmexplorer.text.text import END
from lmexplorer.topics.markov.chain import MOST_ARCS, Chain, Transition
from lmexplorer.topics.markov.graph_figure import ChainOptions, describe, draw, on_whole_chain, transition_key
from lmexplorer.topics.markov.layout import arrange
from lmexplorer.topics.markov.subgraph import SubgraphChooser
from lmexplorer.topics.named_model import NamedModel, caption

_TRAIL = 3  # arcs that stay drawn behind the walker
_REMEMBERED = 28  # tokens of the text on screen


@dataclass(frozen=True)
class WalkOptions(ChainOptions):
    top: int | None = setting(
        None, "How many arcs to draw from a state.", label="Arcs", low=1, high=MOST_ARCS, more=True
    )
    seed: int = setting(0, "The same seed gives the same walk.", low=0, high=2**31 - 1, more=True)
    speed: float = setting(1.5, "Steps a second.", low=0.5, high=10, log=True)


def random_walk(
    named_model: NamedModel,
    chain: Chain,
    context: str,
    options: WalkOptions,
    walk: Sequence[Transition],
    length: int,
    monitor: Monitor = SILENT,
) -> tuple[list[Transition], Graph, Passage]:
    """Go on with a walk from the context until it has `length` steps, and show where it is."""
    walk, vocabulary = list(walk), chain.vocabulary
    here = walk[-1].target if walk else chain.state(vocabulary.context(context))
    while len(walk) < length:
        walk.append(chain.draw(here, np.random.default_rng([options.seed, len(walk)])))
        here = walk[-1].target
    recent = walk[-_REMEMBERED:]
    ends = [i for i, step in enumerate(recent[:-1]) if step.word == END]
    sentence = recent[ends[-1] + 1 :] if ends else recent

    chooser = SubgraphChooser(chain, options.top, options.threshold)
    if chain.whole():
        trail = sentence[-2 * _TRAIL :]
        graph = on_whole_chain(named_model, chooser, trail, here)
        if not walk and here not in chain.whole():
            subgraph = chooser.around(here, 0)
            graph = draw(named_model, chain, subgraph, arrange(subgraph), here)
    else:
        trail = sentence[-_TRAIL:]
        subgraph = chooser.along(here, trail, (options.top or 3) - 1)
        places = arrange(subgraph, [*(step.source for step in trail), here])
        graph = draw(named_model, chain, subgraph, places, here, trail)
        # The same frame at every step, so that the walker holds still and the chain goes by.
        reach = max(1.0, *(abs(y) for _, y in places.values()))
        graph = replace(graph, window=(0, -reach, _TRAIL + 1, reach))
    text = _walk_text(named_model, chain, recent)
    if len(recent) < len(walk):
        text = replace(text, whole=partial(_walk_text, named_model, chain, walk))
    drawn = graph.to_table()
    taken = Column("Just taken", ["yes" if arc.highlighted else "no" for arc in graph.arcs])
    graph = replace(graph, title=f"A random walk, at step {len(walk):,}", data=Table([*drawn.columns, taken]))
    return walk, graph, text


def _walk_text(
    named_model: NamedModel, chain: Chain, steps: Sequence[Transition], monitor: Monitor = SILENT
) -> Passage:
    return Passage(
        chain.vocabulary.decode(step.word for step in steps),
        [-math.log2(step.probability) for step in steps],
        label="Surprisal (bits)",
        limits=(0, 16),
        spaced=bool(chain.vocabulary.tokenizer.separator),
        keys=[transition_key(named_model, step) for step in steps],
        tips=[describe(chain, step) for step in steps],
        caption=caption([named_model]),
    )
