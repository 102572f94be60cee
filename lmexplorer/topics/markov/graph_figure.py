"""A model's Markov chain as a graph, and as its transition matrix."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Arc, Graph, HeatMap, Node, Viewport
from lmexplorer.models.capabilities import HasNgrams
from lmexplorer.models.explaining.working import Working
from lmexplorer.models.ngram.explanation import order_name
from lmexplorer.text.text import START
from lmexplorer.topics.markov.chain import MOST_ARCS, Chain, State, Transition, is_end
from lmexplorer.topics.markov.layout import Places, arrange, extend
from lmexplorer.topics.markov.subgraph import Subgraph, SubgraphChooser
from lmexplorer.topics.named_model import NamedModel, Probability, caption
from lmexplorer.topics.titles import quoted

_LONGEST_SEARCH = 8  # tokens
_LEAST_WIDTH, _LEAST_HEIGHT = 2, 3  # so that a few states are not pulled to the corners of the page


@dataclass(frozen=True)
class ChainOptions(Settings):
    memory: int | None = setting(
        None,
        "How many tokens a state remembers. Auto is all that the model does; "
        "fewer shows the chain that it backs off to.",
        label="Tokens in a state",
        low=1,
        high=9,
        more=True,
    )
    threshold: float = setting(
        0.0, "Hide arcs less likely than this.", label="Least probability", low=0, high=0.5, more=True
    )
    top: int | None = setting(
        None,
        "The most arcs to draw from a state. Auto is two or three, or in a small chain all that were seen.",
        label="Arcs",
        low=1,
        high=MOST_ARCS,
    )


@dataclass(frozen=True)
class GraphOptions(ChainOptions):
    states: int = setting(16, "How many states to draw at first.", low=2, high=80, more=True)
    find: str = setting("", "Light the states that hold these words, or else add the way to them.")


@dataclass(frozen=True, eq=False)
class TransitionKey(Probability):
    """The key of an arc or of its cell in the matrix."""

    step: Transition

    def working(self) -> Working:
        model = self.named_model.model
        if isinstance(model, HasNgrams):  # a short history need not be the start of a sentence
            return model.working_after(self.step.source, self.word)
        return super().working()


@dataclass(frozen=True)
class StateKey:
    state: State


def transition_key(named_model: NamedModel, step: Transition) -> TransitionKey:
    return TransitionKey(named_model, [word for word in step.source if word != START], step.word, step)


def remarks(chain: Chain, steps: Collection[Transition]) -> list[str]:
    """What a reader must be told about a graph."""
    said = {
        "Not an n-gram model, so its continuations are unrolled as a tree.": chain.ngram is None,
        f"These are the {order_name(chain.memory + 1)}s that it backs off to.": chain.backed_off,
        "The numbers are scores, not probabilities.": not chain.model.normalised,
        "Dashed arcs exist only through smoothing.": any(
            step.probability and not step.seen for step in steps
        ),
    }
    return [remark for remark, applies in said.items() if applies]


def window_on(places: Collection[tuple[float, float]]) -> Viewport:
    low, high = np.min([*places], 0), np.max([*places], 0)
    slack = np.maximum((_LEAST_WIDTH, _LEAST_HEIGHT) - (high - low), 0) / 2
    (left, top), (right, bottom) = (low - slack).tolist(), (high + slack).tolist()
    return left, top, right, bottom


def draw(
    named_model: NamedModel,
    chain: Chain,
    subgraph: Subgraph,
    places: Places,
    current: State | None,
    path: Sequence[Transition] = (),
    clickable: bool = False,
) -> Graph:
    """A subgraph, with `path` lit. `clickable` states expand, and say how much probability they hide."""
    index, lit = {state: i for i, state in enumerate(subgraph.depths)}, {step.target for step in path}
    lit |= {step.source for step in path}
    names = {state: chain.name(state, root=depth == 0) for state, depth in subgraph.depths.items()}

    def node(state: State) -> Node:
        end, opened, hidden = is_end(state), state in subgraph.opened, subgraph.hidden(state)
        weighed = chain.model.normalised and not end
        tip = [names[state]]
        if weighed:
            tip.append(f"Arcs that are not drawn hold {formats.percent(hidden)}")
        if clickable and not end:
            tip.append("Click to collapse" if opened else "Click to expand")
        return Node(
            names[state],
            *places[state],
            kind=node_kind(chain, state),
            current=state == current,
            expandable=clickable and not (opened or end),
            highlighted=state in lit,
            note=f"{formats.percent(hidden)} hidden" if clickable and weighed and opened and hidden else "",
            key=StateKey(state) if clickable else None,
            tip="\n".join(tip),
        )

    likeliest = max((step.probability for step in subgraph.arcs.values()), default=0)
    arcs = [
        transition_arc(
            named_model, chain, step, (index[step.source], index[step.target]), likeliest, step in path
        )
        for step in subgraph.arcs.values()
    ]
    return Graph(
        [node(state) for state in index],
        arcs,
        style=named_model.style,
        window=window_on(places.values()),
        subtitle=" ".join([f"{named_model.label}.", *remarks(chain, subgraph.arcs.values())]),
        caption=caption([named_model]),
    )


def node_kind(chain: Chain, state: State) -> Literal["state", "start", "end"]:
    if is_end(state):
        return "end"
    return "start" if state == chain.start else "state"


def transition_arc(
    named_model: NamedModel,
    chain: Chain,
    step: Transition,
    ends: tuple[int, int],
    likeliest: float,
    lit: bool,
) -> Arc:
    """`ends` are the places of its two nodes. Its width is relative to the `likeliest` arc that is drawn."""
    return Arc(
        *ends,
        step.probability,
        width=(step.probability / (likeliest or 1)) ** 0.5,
        dashed=not step.seen,
        highlighted=lit,
        key=transition_key(named_model, step),
        tip=describe(chain, step),
    )


def on_whole_chain(
    named_model: NamedModel, chooser: SubgraphChooser, path: Sequence[Transition], current: State | None
) -> Graph:
    """A small chain stays as it is, whatever path is lit on it."""
    chain = chooser.chain
    places = arrange(chooser.around(chain.start, 0))
    subgraph = chooser.around(chain.start, 0, path=path)
    subgraph.opened |= {step.source for step in path}
    return draw(named_model, chain, subgraph, extend(subgraph, places), current, path)


def describe(chain: Chain, step: Transition) -> str:
    given = f"{chain.vocabulary.words[step.word]} | {chain.name(step.source, root=True)}"
    value = f"{'P' if chain.model.normalised else 'S'}({given}) = {formats.probability(step.probability)}"
    if step.probability > 0 and not step.seen:
        value += "\nOnly through smoothing"
    return f"{value}\nClick to see why"


def explore(
    named_model: NamedModel,
    chain: Chain,
    context: str,
    options: GraphOptions,
    toggled: Collection[State] = (),
    places: Places | None = None,
    monitor: Monitor = SILENT,
) -> tuple[Graph, HeatMap]:
    """The graph around a context, and its matrix. States that have `places` keep them."""
    vocabulary, chooser = chain.vocabulary, SubgraphChooser(chain, options.top, options.threshold)
    root = chain.state(vocabulary.context(context))
    subgraph = chooser.around(root, options.states, toggled)
    places = extend(subgraph, places) if places else arrange(subgraph)

    tokens = vocabulary.tokenizer.split(options.find.strip())[:_LONGEST_SEARCH]
    sought, path, found, notice = vocabulary.ids(tokens).tolist(), [], [], ""
    if unknown := [token for token in tokens if token not in vocabulary.index]:
        notice = f" “{unknown[0]}” is not in the vocabulary."
    elif sought:
        kept = None if chain.ngram else -len(sought)
        found = [state for state in subgraph.depths if _holds(state[kept:], sought)]
        if not found:
            path = chain.follow(root, sought)
            subgraph = chooser.around(root, options.states, toggled, path)
            places = extend(subgraph, places)

    graph = draw(named_model, chain, subgraph, places, root, path, clickable=True)
    shape = "The Markov chain" if chain.ngram else "The tree of continuations"
    graph = replace(
        graph,
        nodes=[replace(node, highlighted=True) if node.key.state in found else node for node in graph.nodes],
        title="The whole Markov chain" if chain.whole() else f"{shape} from {quoted(context)}",
        subtitle=graph.subtitle + notice,
    )
    return graph, _matrix(named_model, chain, graph)


def _holds(state: State, words: list[int]) -> bool:
    return any(list(state[i : i + len(words)]) == words for i in range(len(state)))


def _matrix(named_model: NamedModel, chain: Chain, graph: Graph) -> HeatMap:
    """Between the states that are drawn, whether or not the arc is."""
    names, arcs = [node.label for node in graph.nodes], chain.between([n.key.state for n in graph.nodes])
    cells = [[arcs.get((row, column)) for column in range(len(names))] for row in range(len(names))]
    return HeatMap(
        names,
        names,
        [[step.probability if step else 0.0 for step in row] for row in cells],
        log=True,
        limits=(0.001, 1),
        format="probability",
        texts=[[formats.probability(step.probability) if step else "" for step in row] for row in cells],
        keys=[[step and transition_key(named_model, step) for step in row] for row in cells],
        tips=[[describe(chain, step) if step else "" for step in row] for row in cells],
        title="Transition matrix",
        subtitle="From a row's state to a column's.",
        caption=graph.caption,
    )


def linked(graph: Graph, matrix: HeatMap, step: Transition | None) -> tuple[Graph, HeatMap]:
    """Both with one arc lit. The graph gains it if it was hidden."""
    index = {node.key.state: i for i, node in enumerate(graph.nodes)}
    if step is None or step.source not in index or step.target not in index:
        return graph, matrix
    row, column = cell = index[step.source], index[step.target]
    arcs = {(arc.source, arc.target): arc for arc in graph.arcs}
    hidden = Arc(row, column, step.probability, dashed=not step.seen, key=matrix.keys[row][column])
    nodes = list(graph.nodes)
    if cell not in arcs and nodes[row].note:
        drawn = step.probability + sum(arc.probability for arc in graph.arcs if arc.source == row)
        nodes[row] = replace(nodes[row], note=f"{formats.percent(max(round(1 - drawn, 12), 0))} hidden")
    arcs[cell] = replace(arcs.get(cell, hidden), highlighted=True)
    return replace(graph, nodes=nodes, arcs=[*arcs.values()]), replace(matrix, highlighted=[cell])
