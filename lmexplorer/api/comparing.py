"""Models side by side on the same texts."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

from lmexplorer.api.arguments import Models, chosen_figure, named_models
from lmexplorer.api.texts import GivenText, Texts, given_texts
from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Table
from lmexplorer.models.base import Model
from lmexplorer.models.scoring.seen_text import has_learned
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.perplexity import scoring
from lmexplorer.topics.perplexity.comparison import TextResults, best_model
from lmexplorer.topics.perplexity.comparison_figure import comparison_tables
from lmexplorer.topics.perplexity.stretches import on_common_stretches


@dataclass(frozen=True, repr=False)
class ComparisonTable(Table):
    """A row for each model on each text."""

    _: KW_ONLY
    winner: Model | None = field(default=None, compare=False)
    """`best`, or None if there is none."""

    @property
    def best(self) -> Model:
        """The model with the fewest bits per character on the first text, or else the reason for none."""
        if self.winner is None:
            raise UserError(f"No model is best. {self.subtitle}")
        return self.winner


def compare(
    models: Models,
    text: Texts,
    *,
    show: str = "all",
    reference: Model | None = None,
    accuracy: bool = False,
    monitor: Monitor = SILENT,
    **options: object,
) -> ComparisonTable:
    """Bits per character and perplexity, with intervals and paired tests against `reference` or the lowest.

    `text` is a corpus (for its dev part), a part such as `corpus.test`, strings, a `Path`, a dictionary of
    these by label, or a list of paths. `accuracy` adds top-1 and top-5 accuracy, size and training time. A
    file takes the options `encoding`, `format` and `column`.

    `show` is "all" for every column, or "summary", "parts" or "perplexity" for a table that fits a page.
    """
    chosen_figure(show, all=None, summary=None, parts=None, perplexity=None)
    require_type("accuracy", accuracy, bool, "True or False")
    named = named_models(models)
    places = [place for place, each in enumerate(named) if each.model is reference]
    if reference is not None and not places:
        raise UserError("reference must be one of the models that are compared.")
    results = results_on(named, given_texts(text, options), accuracy, monitor)
    sizes = [each.model.file_size() if accuracy else None for each in named]
    tables = comparison_tables(named, sizes, results, places[0] if places else None)
    every_column = tables.whole if accuracy else tables.scores
    table = chosen_figure(
        show, all=every_column, summary=tables.summary, parts=tables.parts, perplexity=tables.perplexity
    )
    best = best_model([each.model for each in named], results[0])
    return ComparisonTable(**vars(table), winner=None if best is None else named[best].model)


def results_on(
    named: Sequence[NamedModel], texts: Sequence[GivenText], accuracy: bool, monitor: Monitor
) -> list[TextResults]:
    return [_results(named, text, accuracy, monitor.step(n, len(texts))) for n, text in enumerate(texts)]


def _results(named: Sequence[NamedModel], text: GivenText, accuracy: bool, monitor: Monitor) -> TextResults:
    scored, accuracies, learned_by = [], [], []
    for n, model in enumerate(each.model for each in named):
        stage = monitor.step(n, len(named))
        part = text.read_by(model, stage.part(0, 0.2)).part
        scored.append(scoring.score_text(model, part, stage.part(0.2, 0.6)) if model.normalised else None)
        accuracies.append(scoring.accuracy(model, part, stage.part(0.6, 1)) if accuracy else None)
        # What the corpus's training text has too is counted for all models alike, as `seen`.
        if has_learned(model, part, text.training):
            learned_by.append(n)
    seen = part.overlap(text.training).sentences if text.training else None
    return TextResults(text.label, on_common_stretches(scored), accuracies, len(part), seen, learned_by)
