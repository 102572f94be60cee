"""The pictures of the Markov chain tab."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from lmexplorer.api.arguments import Models, chosen_figure, model_after, models_after, named_model
from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.files import PathLike, require_path
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import setting
from lmexplorer.figures.spec import Figure, Graph, Panels
from lmexplorer.models.capabilities import HasNgrams
from lmexplorer.topics.markov import graph_figure, long_run_figure, sentence_figure, stationary, walk_figure
from lmexplorer.topics.markov.chain import Chain
from lmexplorer.topics.markov.graphml import write_graphml
from lmexplorer.topics.markov.sketch import Sketch
from lmexplorer.topics.markov.sketch_figure import sketched
from lmexplorer.topics.named_model import caption

_ARC = '(from, to, p) or (from, to, p, m), such as ("A", "B", 0.5)'


@dataclass(frozen=True)
class _WalkWithSteps(walk_figure.WalkOptions):
    steps: int = setting(10, "How many arcs to take.", low=1, high=10_000)


def markov(
    models: Models,
    context: str = "",
    *,
    show: Literal["graph", "matrix"] = "graph",
    monitor: Monitor = SILENT,
    **options: object,
) -> Figure:
    """The states near a context, or their matrix. Options: `states`, `top`, `memory`, `find`."""
    named, chosen = models_after(models, context, monitor), graph_figure.GraphOptions.parse(options)
    figures = []
    for each in named:
        graph, matrix = graph_figure.explore(each, Chain(each.model, chosen.memory), context, chosen)
        figures.append(chosen_figure(show, graph=graph, matrix=matrix))
    return figures[0] if len(figures) == 1 else Panels(figures, columns=1, caption=caption(named))


def sentence_path(model: Models, sentence: str, *, monitor: Monitor = SILENT, **options: object) -> Graph:
    """A sentence's path, with the product of its arcs. Options: `top`, `threshold`, `memory`."""
    named = named_model(model)
    chosen = sentence_figure.SentencePathOptions.parse(options | {"sentence": sentence})
    return sentence_figure.sentence_path(named, Chain(named.model, chosen.memory), chosen, monitor)


def random_walk(
    model: Models,
    context: str = "",
    *,
    show: Literal["graph", "text"] = "graph",
    monitor: Monitor = SILENT,
    **options: object,
) -> Figure:
    """Where a walk has got to, or the text that it wrote. Options: `steps`, `seed`, `top`, `memory`."""
    named, chosen = model_after(model, context, monitor), _WalkWithSteps.parse(options)
    chain = Chain(named.model, chosen.memory)
    _, graph, text = walk_figure.random_walk(named, chain, context, chosen, [], chosen.steps, monitor)
    return chosen_figure(show, graph=graph, text=text)


def long_run(model: Models, *, monitor: Monitor = SILENT, **options: object) -> Figure:
    """The stationary distribution and the entropy rate of an n-gram model. Options: `length`, `top`."""
    named, chosen = named_model(model), long_run_figure.LongRunOptions.parse(options)
    if not (isinstance(named.model, HasNgrams) and named.model.normalised):
        raise UserError(f"This needs an n-gram model that gives probabilities, and {named.label} is none.")
    return long_run_figure.stationary(named, stationary.long_run(named.model, monitor), chosen)


def chain(arcs: Iterable[Sequence[object]]) -> Graph:
    """Your own chain and its entropy rate. An arc is (from, to, p), or (from, to, p, m) for a model."""
    require_type("arcs", arcs, Iterable, f"a list of {_ARC}")
    sketch = Sketch()
    for arc in arcs:
        if not (isinstance(arc, tuple | list) and len(arc) in (3, 4)):
            raise UserError(f"Each arc must be {_ARC}, not {arc!r}.")
        ends = sketch.add_state(str(arc[0])), sketch.add_state(str(arc[1]))
        sketch.arcs[ends] = (0, 0)
        sketch.weigh(ends, False, str(arc[2]))
        sketch.weigh(ends, True, str(arc[-1]))
    if not sketch.arcs:
        raise UserError("Give at least one arc.")
    return sketched(sketch)


def save_graphml(graph: Figure, path: PathLike) -> None:
    """Write a graph for Gephi, yEd or networkx."""
    if not isinstance(graph, Graph):
        raise UserError("GraphML holds one graph, such as plot.markov gives for one model.")
    write_graphml(graph, require_path("path", path))
