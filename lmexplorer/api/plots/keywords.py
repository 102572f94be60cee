"""The pictures of the Keywords page."""

from collections.abc import Callable, Sequence
from typing import Literal

from lmexplorer.api.arguments import check_options, chosen_figure, options_of
from lmexplorer.api.keywords import Compared, given_sides, keywords_of
from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Figure, Plot
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Reading
from lmexplorer.topics.corpus import cross_figures
from lmexplorer.topics.corpus.cross_scores import CrossScores, cross_score
from lmexplorer.topics.corpus.keywords import KeywordOptions
from lmexplorer.topics.corpus.keywords_figure import BACKGROUND, keywords_plot


def keywords(
    a: Compared, b: Compared, *, within: Corpus | None = None, monitor: Monitor = SILENT, **options: object
) -> Plot:
    """The scatter plot of `lmexplorer.keywords`, which takes the same arguments."""
    return keywords_plot(keywords_of(a, b, within, options, monitor, BACKGROUND))


def cross_models(
    texts: Sequence[Compared],
    *,
    show: Literal["matrix", "gap", "sentences"] = "matrix",
    order: int = 2,
    within: Corpus | None = None,
    monitor: Monitor = SILENT,
    **options: object,
) -> Figure:
    """Each text under a model of each, in bits per character. Paths take the reading options.

    "gap" splits what the first text costs more under the second's model than under its own, by words and
    by phrases of `order` tokens. "sentences" lists those most typical of the first two.
    """
    require_type("texts", texts, list | tuple, "a list of corpora or paths")
    if len(texts) < 2:
        raise UserError("Give at least two texts.")
    check_options(options, Reading)
    order = options_of(KeywordOptions, {"order": order}).order
    figures: dict[str, Callable[[CrossScores], Figure]] = {
        "matrix": cross_figures.matrix,
        "gap": lambda cross: cross_figures.gap_figure(cross, cross_figures.MatrixCell(0, 1), order),
        "sentences": cross_figures.typical_sentences,
    }
    draw = chosen_figure(show, **figures)
    sides = given_sides(texts, within, options, monitor.part(0, 0.2))
    return draw(cross_score(sides, monitor.part(0.2, 1)))
