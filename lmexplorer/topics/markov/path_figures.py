"""Paths through a Markov chain: a typed sentence, and a random walk."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import setting
from lmexplorer.figures.spec import Graph, Passage
from lmexplorer.text.text import END, SYMBOLS, UNK
from lmexplorer.text.tokenize import split_tokens
from lmexplorer.text.typed import join
from lmexplorer.topics.markov.chain import MOST_ARCS, Chain, State, Transition
from lmexplorer.topics.markov.graph_figure import ChainOptions, describe, draw, transition_key
from lmexplorer.topics.markov.layout import arrange, extend
from lmexplorer.topics.markov.subgraph import SubgraphChooser
from lmexplorer.topics.named_model import NamedModel

_LONGEST_SENTENCE, _LONGEST_DRAWN, _LONGEST_WITH_RIVALS, _MOST_FACTORS = 200, 41, 13, 14
_LONGEST_NAME = 56
_TRAIL, _REMEMBERED = 3, 28


@dataclass(frozen=True)
class SentencePathOptions(ChainOptions):
    sentence: str = setting("", "A sentence to follow through the chain.")


@dataclass(frozen=True)
class WalkOptions(ChainOptions):
    top: int | None = setting(
        None, "How many arcs to draw from a state.", label="Arcs", low=1, high=MOST_ARCS, more=True
    )
    seed: int = setting(0, "The same seed gives the same walk.", low=0, high=2**31 - 1, more=True)
    speed: float = setting(1.5, "Steps a second.", low=0.5, high=10, log=True)


def _on_whole(
    named_model: NamedModel, chooser: SubgraphChooser, path: Sequence[Transition], current: State | None
) -> Graph:
    """A small chain stays as it is, whatever path is lit on it."""
    chain = chooser.chain
    places = arrange(chooser.around(chain.start, 0))
    subgraph = chooser.around(chain.start, 0, path=path)
    subgraph.opened |= {step.source for step in path}
    return draw(named_model, chain, subgraph, extend(subgraph, places), current, path)


def _product(path: Sequence[Transition]) -> str:
    factors = [formats.probability(step.probability) for step in path]
    if len(factors) > _MOST_FACTORS:
        factors[_MOST_FACTORS - 2 : -1] = ["…"]
    if not path[-1].probability:
        return f"{' × '.join(factors)} = 0."
    exponent = sum(math.log10(step.probability) for step in path)
    # A long sentence's probability is too small for a float.
    tiny = f"{10 ** (exponent % 1):.2f}e{math.floor(exponent)}"
    product = formats.probability(10**exponent) if exponent > -300 else tiny
    return f"{' × '.join(factors)} = {product} ({formats.bits(-exponent * math.log2(10))} bits)."


def sentence_path(
    named_model: NamedModel, chain: Chain, options: SentencePathOptions, monitor: Monitor = SILENT
) -> Graph:
    """The path of a sentence, or with none typed the path of likeliest arcs."""
    vocabulary, chooser = chain.vocabulary, SubgraphChooser(chain, options.top, options.threshold)
    words = [*vocabulary.context(options.sentence).tolist(), END]
    words, later = words[: words.index(END)], words[words.index(END) + 1 : -1]
    notes = ["Only the first sentence is followed."] if later else []
    if len(words) > _LONGEST_SENTENCE:
        words, notes = words[:_LONGEST_SENTENCE], [f"Only the first {_LONGEST_SENTENCE} tokens are followed."]
    elif words and vocabulary.conventions.end:
        words.append(END)
    path = chain.follow(chain.start, words) if words else chain.greedy(_LONGEST_WITH_RIVALS)

    text = join(vocabulary.decode(step.word for step in path), vocabulary.reading)
    text = text if len(text) <= _LONGEST_NAME else text[:_LONGEST_NAME] + "…"
    title = f"The path of “{text}”" if words else f"Always taking the likeliest arc: “{text}”"
    if not (last := path[-1]).probability:
        source = chain.name(last.source, root=True)
        title = (
            f"Rejected at token {len(path)}: no arc leads from “{source}” to “{vocabulary.words[last.word]}”"
        )
    if words and any(step.word == UNK for step in path):
        tokens = split_tokens(options.sentence, vocabulary.reading)
        unknown = list(dict.fromkeys(token for token in tokens if token not in vocabulary.index))
        notes += [f"Read as {SYMBOLS[UNK]}: {', '.join(unknown[:5])}."] * bool(unknown)

    drawn, stuck = path[:_LONGEST_DRAWN], None if last.probability else last.source
    notes += [f"The first {len(drawn)} arcs are drawn."] * (len(drawn) < len(path))
    if chain.whole():
        graph = _on_whole(named_model, chooser, drawn, stuck)
    else:
        rivals = 0 if len(path) > _LONGEST_WITH_RIVALS else 1 if len(path) > 6 else 2
        subgraph = chooser.along(chain.start, drawn, options.top - 1 if options.top else rivals)
        places = arrange(subgraph, [chain.start, *(step.target for step in drawn)])
        for step in [*subgraph.arcs.values()]:
            # Where the path turns back, the arcs that it passed over would cross it.
            if (
                step not in drawn
                and step.source != step.target
                and places[step.source][0] == places[step.target][0]
            ):
                subgraph.drop(step)
        graph = draw(named_model, chain, subgraph, places, stuck, drawn)
    return replace(graph, title=title, subtitle=f"{_product(path)}\n{' '.join([graph.subtitle, *notes])}")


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
        graph = _on_whole(named_model, chooser, trail, here)
        if not walk and here not in chain.whole():
            subgraph = chooser.around(here, 0)
            graph = draw(named_model, chain, subgraph, arrange(subgraph), here)
    else:
        trail = sentence[-_TRAIL:]
        subgraph = chooser.along(here, trail, (options.top or 3) - 1, ahead=True)
        places = arrange(subgraph, [*(step.source for step in trail), here])
        graph = draw(named_model, chain, subgraph, places, here, trail)
        # The same frame at every step, so that the walker holds still and the chain goes by.
        reach = max(1.0, *(abs(y) for _, y in places.values()))
        graph = replace(graph, window=(0, -reach, _TRAIL + 1, reach))
    text = Passage(
        vocabulary.decode(step.word for step in recent),
        [-math.log2(step.probability) for step in recent],
        label="Surprisal (bits)",
        limits=(0, 16),
        spaced=vocabulary.reading.tokens != "characters",
        keys=[transition_key(named_model, step) for step in recent],
        tips=[describe(chain, step) for step in recent],
        caption=graph.caption,
    )
    return walk, replace(graph, title=f"A random walk, at step {len(walk):,}"), text
