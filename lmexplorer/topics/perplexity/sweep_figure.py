"""A sweep as curves, and as a table."""

from collections.abc import Sequence
from dataclasses import dataclass

from lmexplorer.core import formats
from lmexplorer.core.settings import Field, Settings, setting
from lmexplorer.figures.spec import Axis, Column, Line, Mark, Plot, Table
from lmexplorer.topics.named_model import kind_label
from lmexplorer.topics.perplexity.curves_figure import (
    LOG_HELP,
    TRAIN_HELP,
    Level,
    level_rules,
    with_and_without,
    zero_note,
)
from lmexplorer.topics.perplexity.sweep import SIZE, TRAINING_TOKENS, Candidate, Point, Sweep, perplexity
from lmexplorer.topics.perplexity.sweep_planning import field_of


@dataclass(frozen=True)
class SweepOptions(Settings):
    train: bool = setting(True, TRAIN_HELP, label="Training")
    others: bool = setting(
        True, "Draw a level at the best of the other ticked models.", label="Model to beat", more=True
    )
    known: bool = setting(False, "Leave <unk> out of the perplexity.", label="Without unknown", more=True)
    log: bool = setting(True, LOG_HELP, label="Log scale", more=True)
    table: bool = setting(False, "Show the numbers in place of the curves.", label="As a table", more=True)


def _name(field: Field) -> str:
    """Its label within a sentence."""
    return field.label.lower() if field.label[1].islower() else field.label


def curve_label(candidate: Candidate, variable: str) -> str:
    """The kind of model, with whatever is unusual in the settings that stay fixed."""
    settings = candidate.settings
    unusual = [
        f"{_name(field)} {field.show(value)}"
        for name, field in settings.fields().items()
        if name not in (variable, "order") and (value := getattr(settings, name)) != field.default
    ]
    if candidate.members:
        unusual.insert(0, " + ".join(candidate.members))
    name = candidate.kind.title if variable == "order" else kind_label(candidate.kind, settings)
    return f"{name} ({', '.join(unusual)})" if unusual else name


def _field(sweep: Sweep) -> Field:
    field = field_of(sweep.variable, sweep.candidates[0])
    assert field is not None
    return field


def sweep_name(sweep: Sweep) -> str:
    first, *rest = sweep.candidates
    return f"{_field(sweep).label}: {first.kind.title}" + f" and {len(rest)} more" * bool(rest)


def chosen_label(sweep: Sweep, point: Point) -> str:
    """The name of the model that a point becomes."""
    candidate = sweep.candidates[point.curve]
    return curve_label(Candidate(candidate.name, candidate.at(sweep.variable, point.value)), "")


def can_become_model(sweep: Sweep, point: Point) -> bool:
    """A model on the shelf is always trained on all the training text."""
    return sweep.variable != SIZE or point.value == 1


def _where(sweep: Sweep, point: Point) -> str:
    if sweep.variable == SIZE:
        return f"{formats.count(point.tokens)} tokens"
    return f"{_name(_field(sweep))} {_field(sweep).show(point.value)}"


def _caption(sweep: Sweep, known: bool, train: bool = True) -> str:
    sampled = train and any(point.tokens > TRAINING_TOKENS for point in sweep.points)
    fixed = (curve_label(each, sweep.variable) for each in sweep.candidates)
    sample = f"Training perplexity on a seeded sample of about {formats.count(TRAINING_TOKENS)} tokens."
    parts = [f"{sweep.corpus}.", f"{'; '.join(fixed)}; other settings at their defaults.", *sweep.notices]
    if best := sweep.best(known):
        parts.append(f"Best on dev: {chosen_label(sweep, best)}.")
    return " ".join(parts + [sample] * sampled)


def sweep_plot(sweep: Sweep, levels: Sequence[Level], options: SweepOptions, current: bool = True) -> Plot:
    """A `Point` is the key of each dev point that can become a model, while the corpus is `current`."""
    field, known = _field(sweep), options.known

    def x(point: Point) -> float:
        return point.tokens if sweep.variable == SIZE else point.value

    def key(point: Point) -> Point | None:
        return point if current and can_become_model(sweep, point) else None

    lines = []
    for curve, candidate in enumerate(sweep.candidates):
        points = sorted((point for point in sweep.points if point.curve == curve), key=x)
        for name in ("dev", "training")[: 1 + options.train]:
            dev = name == "dev"
            label = curve_label(candidate, sweep.variable) + f", {name}" * options.train
            scores = [point.dev if dev else point.train for point in points]
            tips = [
                f"{label}, {_where(sweep, point)}\n{with_and_without(score)}"
                + "\nClick to make it a model" * (dev and key(point) is not None)
                for point, score in zip(points, scores, strict=True)
            ]
            lines.append(
                Line(
                    [x(point) for point in points],
                    [perplexity(score, known) for score in scores],
                    label=label,
                    style=candidate.style,
                    dashed=not dev,
                    tips=tips,
                    keys=[key(point) for point in points] * dev,
                )
            )
    marks, remarks = [], ["This sweep was made on another corpus."] * (not current)
    if best := sweep.best(known):
        lowest = perplexity(best.dev, known)
        text = f"Best: {formats.perplexity(lowest)}, at {_where(sweep, best)}"
        marks.append(Mark(x(best), lowest, text, style=sweep.candidates[best.curve].style, key=key(best)))
    if sweep.points:
        remarks.append(f"{formats.percent(sweep.points[0].dev.oov_rate)} of the dev tokens are unknown.")
    if zero := next((point for point in sweep.points if point.dev.zero), None):
        remarks.append(f"{chosen_label(sweep, zero)}: {zero_note(zero.dev)}.")
    rules = level_rules(levels, known) * options.others
    wide = min(sweep.values) > 0 and (field.log or max(sweep.values) > 100 * min(sweep.values))
    return Plot(
        lines,
        Axis(
            "Training tokens" if sweep.variable == SIZE else field.label,
            log=wide,
            integer=field.type is int and not wide,
        ),
        Axis(
            ("Perplexity" if options.train else "Dev perplexity") + " without <unk>" * known, log=options.log
        ),
        title=f"Perplexity against {_name(field)}",
        subtitle=" ".join([*sweep.notices, *remarks]),
        # A narrow export has no room for the level's own label.
        caption=_caption(sweep, known, options.train)
        + "".join(f" The level line is {rule.label}." for rule in rules),
        marks=marks,
        rules=rules,
    )


def sweep_table(sweep: Sweep, known: bool) -> Table:
    points = sorted(sweep.points, key=lambda point: (point.curve, point.value))
    candidates, best = [sweep.candidates[point.curve] for point in points], sweep.best(known)
    swept = Column(_field(sweep).label, [point.value for point in points], "number")
    if sweep.variable == SIZE:
        swept = Column("Training tokens", [point.tokens for point in points], "count")
    dev = [point.dev for point in points]
    return Table(
        [
            Column("Model", [curve_label(each, sweep.variable) for each in candidates]),
            swept,
            Column("Training", [point.train.perplexity for point in points], "perplexity"),
            Column("Dev", [s.perplexity for s in dev], "perplexity", tips=[zero_note(s) for s in dev]),
            Column("Dev without unknown", [score.known_perplexity for score in dev], "perplexity"),
            Column("Unknown", [score.oov_rate for score in dev], "percent"),
        ],
        title="The perplexities of the sweep",
        caption=_caption(sweep, known),
        styles=[each.style for each in candidates],
        keys=[point if can_become_model(sweep, point) else None for point in points],
        highlighted=[points.index(best)] if best else (),
    )
