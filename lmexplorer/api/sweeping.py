"""Perplexity against one setting, or against the amount of training text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from numbers import Real

from lmexplorer.api.arguments import checked_corpus, checked_model, model_list, named_models
from lmexplorer.api.models import model_kind
from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Table
from lmexplorer.models import registry
from lmexplorer.models.base import Model
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.measurements import measure
from lmexplorer.topics.perplexity import sweep_planning
from lmexplorer.topics.perplexity.sweep import (
    SIZE,
    Candidate,
    Sweep,
    SweepPoint,
    SweptValue,
    best_point,
    lowest_point,
)
from lmexplorer.topics.perplexity.sweep_figure import sweep_table


@dataclass(frozen=True, repr=False)
class SweepTable(Table):
    """A row for each model at each value. `lmexplorer.plot.sweep` draws it."""

    _: KW_ONLY
    sweep: Sweep
    corpus: Corpus | None
    """None if the sweep comes from a project whose corpus has since been changed."""
    members: Mapping[str, Model]
    _trained: dict[tuple[int, SweptValue], Model] = field(default_factory=dict)

    @property
    def best(self) -> Model:
        """The model of lowest dev perplexity, with unknown tokens and without. It is trained on demand."""
        point = best_point(self.sweep)
        if point is None and lowest_point(self.sweep, known=False):
            raise UserError(f"{self.subtitle} Choose with lowest() or lowest(known=True).")
        return self._model_at(point)

    def lowest(self, known: bool = False) -> Model:
        """The model of lowest dev perplexity; with `known`, leaving unknown tokens out."""
        return self._model_at(lowest_point(self.sweep, known))

    def _model_at(self, point: SweepPoint | None) -> Model:
        if point is None:
            raise UserError("No model is best: none has a finite perplexity on held-out text.")
        if self.corpus is None:
            raise UserError("This sweep was made on another corpus, so its models cannot be trained.")
        key, plan = (point.curve, point.value), self.sweep.plan
        if key not in self._trained:
            candidate = plan.candidates[point.curve]
            if missing := set(candidate.members) - self.members.keys():
                raise UserError(f"“{min(missing)}” has to be trained before it can be mixed.")
            corpus = (
                self.corpus.fraction(float(point.value))
                if plan.variable == SIZE
                else plan.read(self.corpus, point.value)
            )
            settings = candidate.at(plan.variable, point.value)
            sources = [self.members[label] for label in candidate.members]
            self._trained[key] = registry.train(corpus, candidate.name, settings, sources=sources)
        return self._trained[key]


def table_of(sweep: Sweep, corpus: Corpus | None, members: Mapping[str, Model]) -> SweepTable:
    table = sweep_table(sweep)
    table = replace(table, subtitle=" ".join([*sweep.notices, table.subtitle]).strip())
    return SweepTable(**vars(table), sweep=sweep, corpus=corpus, members=members)


def sweep(
    corpus: Corpus,
    models: str | Model | Iterable[str | Model],
    setting: str = "order",
    values: str | Iterable[SweptValue] | None = None,
    *,
    sources: Sequence[Model] = (),
    monitor: Monitor = SILENT,
    **settings: object,
) -> SweepTable:
    """Train each model at each value of a setting, and score the training text and the dev text.

    `models` are names, or trained models whose settings are taken over. `setting` may also be
    "training_size", with shares as its values, or "merges", which reads the corpus as subwords and measures
    bits per character. `settings` stay fixed, and `sources` are a mixture's members.
    """
    checked_corpus(corpus)
    require_type("setting", setting, str, 'the name of a setting, such as "order"')
    listed = list(models) if isinstance(models, Iterable) and not isinstance(models, str) else [models]
    if not listed:
        raise UserError("Give at least one model.")
    mixed = [each.members if isinstance(each, Model) else model_list(sources) for each in listed]
    distinct = list(dict.fromkeys(member for members in mixed for member in members))
    labels = {each.model: each.label for each in named_models(distinct)} if distinct else {}
    candidates = [
        _candidate(each, style, tuple(labels[member] for member in members), settings)
        for style, (each, members) in enumerate(zip(listed, mixed, strict=True))
    ]
    variable = _variable(setting, candidates)
    if values is None:
        values = sweep_planning.usual_values(variable, candidates[0], corpus)
    plan = sweep_planning.plan(variable, _typed(values), candidates)
    members_by_label = {label: member for member, label in labels.items()}
    return table_of(measure(plan, corpus, members_by_label, monitor), corpus, members_by_label)


def _candidate(
    model: str | Model, style: int, members: tuple[str, ...], settings: Mapping[str, object]
) -> Candidate:
    if isinstance(model, str):
        kind, own = model_kind(model), {}
    else:
        kind, own = model_kind(checked_model(model).name), model.settings.values()
    if not kind.normalised:
        raise UserError(f"{kind.title} gives scores, not probabilities, so it has no perplexity.")
    chosen = kind.settings_type.parse(own | dict(settings))
    return Candidate(kind.name, chosen, style, members if kind.takes_members else ())


def _variable(setting: str, candidates: Sequence[Candidate]) -> str:
    """The setting's name as it is declared: "lambda" is `lambda_`."""
    shared = {
        name.rstrip("_"): name
        for name in sweep_planning.variables(candidates)
        if all(sweep_planning.field_of(name, each) for each in candidates)
    }
    wanted = setting.replace("-", "_").rstrip("_")
    if wanted not in shared:
        raise UserError(f"{setting!r} cannot be swept for every model here. These can: {', '.join(shared)}.")
    return shared[wanted]


def _typed(values: str | Iterable[SweptValue]) -> str:
    require_type("values", values, Iterable, "a list of numbers")
    if isinstance(values, str):
        return values
    words = []
    for value in values:
        if not isinstance(value, str):
            require_type("each value", value, Real, "a number")
            value = f"{float(value):.15g}"
        words.append(value)
    return " ".join(words)
