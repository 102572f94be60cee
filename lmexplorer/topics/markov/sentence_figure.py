"""A sentence's path through a Markov chain, and the factors of its probability."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lmexplorer.core import formats
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import setting
from lmexplorer.figures.spec import Arc, Column, Graph, Node, Table
from lmexplorer.text.text import END, SYMBOLS, UNK
from lmexplorer.text.tokenizers.pieces import LINE_BREAK
from lmexplorer.topics.markov.chain import Chain, State, Transition, is_end
from lmexplorer.topics.markov.graph_figure import (
    ChainOptions,
    node_kind,
    on_whole_chain,
    remarks,
    transition_arc,
    window_on,
)
from lmexplorer.topics.markov.subgraph import SubgraphChooser
from lmexplorer.topics.named_model import NamedModel, caption

_LONGEST_SENTENCE, _LONGEST_DRAWN, _LONGEST_WITH_RIVALS = 200, 41, 13  # tokens
_MOST_FACTORS = 14  # that the subtitle writes out
_LONGEST_NAME = 56  # letters of the sentence in the title
_ARCS_A_LINE = 5


@dataclass(frozen=True)
class SentencePathOptions(ChainOptions):
    sentence: str = setting("", "A sentence to follow through the chain.")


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

    text = vocabulary.tokenizer.join(vocabulary.decode(step.word for step in path)).replace("\n", LINE_BREAK)
    text = text if len(text) <= _LONGEST_NAME else text[:_LONGEST_NAME] + "…"
    title = f"The path of “{text}”" if words else f"Always taking the likeliest arc: “{text}”"
    if not (last := path[-1]).probability:
        source = chain.name(last.source, root=True)
        title = (
            f"Rejected at token {len(path)}: no arc leads from “{source}” to “{vocabulary.words[last.word]}”"
        )
    if words and any(step.word == UNK for step in path):
        tokens = vocabulary.tokenizer.split(options.sentence)
        unknown = list(dict.fromkeys(token for token in tokens if token not in vocabulary.index))
        if unknown:
            notes.append(f"Read as {SYMBOLS[UNK]}: {', '.join(unknown[:5])}.")

    factors = _factors(chain, path, " ".join(notes))
    drawn = path[:_LONGEST_DRAWN]
    if len(drawn) < len(path):
        notes.append(f"The first {len(drawn)} arcs are drawn.")
    if chain.whole():
        graph = on_whole_chain(named_model, chooser, drawn, None if last.probability else last.source)
        graph = _with_repeats_counted(graph, drawn)
    else:
        graph = _unrolled(
            named_model, chooser, drawn, options.top - 1 if options.top else _usual_rivals(path)
        )
    if not all(arc.highlighted for arc in graph.arcs):
        notes.append("Only the lit arcs are factors.")
    return replace(
        graph,
        title=title,
        subtitle=f"{_product(path)}\n{' '.join([graph.subtitle, *notes])}",
        data=factors,
    )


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


def _factors(chain: Chain, path: Sequence[Transition], note: str) -> Table:
    """A row for each token in order, and a last one for the whole sentence."""
    probabilities = [step.probability for step in path]
    bits = [math.log2(1 / p) if p else math.inf for p in probabilities]
    is_cut = len(path) == _LONGEST_SENTENCE and not is_end(path[-1].target)
    product: float | None = math.prod(probabilities)
    if product == 0 and all(probabilities):
        product = None  # too small for a float: the bits say it
    columns = [
        Column("Step", [*range(1, len(path) + 1), "Total so far" if is_cut else "Total"], "count"),
        Column("From", [*(chain.name(step.source, root=True) for step in path), ""]),
        Column("Token", [*chain.vocabulary.decode(step.word for step in path), ""]),
        Column("To", [*(chain.name(step.target, root=True) for step in path), ""]),
        Column(
            "Probability" if chain.model.normalised else "Score",
            [*probabilities, product],
            "probability",
        ),
        Column("Bits", [*bits, sum(bits)], "bits"),
    ]
    return Table(columns, subtitle=note)


def _with_repeats_counted(graph: Graph, path: Sequence[Transition]) -> Graph:
    """An arc that is taken more than once says how often."""
    times, arcs = Counter(path), []
    for arc in graph.arcs:
        if (taken := times[arc.key.step]) > 1:
            arc = replace(arc, label=f"{formats.probability(arc.probability)}, {taken} times")
        arcs.append(arc)
    return replace(graph, arcs=arcs)


def _usual_rivals(path: Sequence[Transition]) -> int:
    """A longer path has room for fewer of the arcs that it passed over."""
    if len(path) > _LONGEST_WITH_RIVALS:
        return 0
    return 1 if len(path) > _ARCS_A_LINE else 2


def _unrolled(
    named_model: NamedModel, chooser: SubgraphChooser, path: Sequence[Transition], rivals: int
) -> Graph:
    """The path set like text: each line runs left to right, from the state that ended the line before."""
    chain, nodes, arcs = chooser.chain, list[Node](), list[Arc]()
    lines = math.ceil(len(path) / _ARCS_A_LINE)
    per_line = math.ceil(len(path) / lines)

    def add_node(state: State, x: int, y: float, lit: bool) -> int:
        name = chain.name(state, root=x == 0)
        nodes.append(Node(name, x, y, kind=node_kind(chain, state), highlighted=lit))
        return len(nodes) - 1

    source, drawn = 0, []
    for number, step in enumerate(path):
        line, column = divmod(number, per_line)
        y = line * (rivals + 1.3)
        if column == 0:
            source = add_node(step.source, 0, y, lit=True)
        target = add_node(step.target, column + 1, y, lit=True)
        drawn.append((source, target, step, True))
        others = [each for each in chooser.arcs(step.source) if each.word != step.word] if rivals else []
        for place, other in enumerate(others[:rivals]):
            distance = place // 2 + 1
            height = y + distance if place % 2 else y - distance
            drawn.append((source, add_node(other.target, column + 1, height, lit=False), other, False))
        if not step.probability:
            nodes[source] = replace(nodes[source], current=True)
        source = target

    steps = [step for _, _, step, _ in drawn]
    likeliest = max(step.probability for step in steps)
    for source, target, step, lit in drawn:
        arcs.append(transition_arc(named_model, chain, step, (source, target), likeliest, lit))
    return Graph(
        nodes,
        arcs,
        style=named_model.style,
        window=window_on([(node.x, node.y) for node in nodes]),
        subtitle=" ".join([f"{named_model.label}.", *remarks(chain, steps)]),
        caption=caption([named_model]),
    )
