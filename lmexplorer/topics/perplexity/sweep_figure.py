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
    Baseline,
    baseline_rules,
    no_best_note,
    with_and_without,
    zero_note,
)
from lmexplorer.topics.perplexity.sweep import (
    MERGES,
    SIZE,
    TRAINING_TOKENS,
    Candidate,
    Sweep,
    SweepPlan,
    SweepPoint,
    best_point,
    lowest_point,
)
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


def _field(plan: SweepPlan) -> Field:
    field = field_of(plan.variable, plan.candidates[0])
    assert field is not None
    return field


def sweep_name(plan: SweepPlan) -> str:
    first, *rest = plan.candidates
    name = f"{_field(plan).label}: {first.kind.title}"
    return f"{name} and {len(rest)} more" if rest else name


def chosen_label(plan: SweepPlan, point: SweepPoint) -> str:
    """The name of the model that a point becomes."""
    candidate = plan.candidates[point.curve]
    return curve_label(Candidate(candidate.name, candidate.at(plan.variable, point.value)), "")


def can_become_model(plan: SweepPlan, point: SweepPoint) -> bool:
    """A model on the shelf is always trained on all the training text."""
    return plan.variable != SIZE or point.value == 1


def _x(plan: SweepPlan, point: SweepPoint) -> float:
    if isinstance(point.value, str):
        return plan.values.index(point.value)
    return point.tokens if plan.variable == SIZE else point.value


def _x_axis(plan: SweepPlan) -> Axis:
    field = _field(plan)
    if field.choices:
        return Axis(field.label, categories=[str(value) for value in plan.values])
    least, most = float(min(plan.values)), float(max(plan.values))
    wide = least > 0 and (field.log or most > 100 * least)
    label = "Training tokens" if plan.variable == SIZE else field.label
    return Axis(label, log=wide, integer=field.type is int and not wide)


def _where(plan: SweepPlan, point: SweepPoint) -> str:
    if plan.variable == SIZE:
        return f"{formats.count(point.tokens)} tokens"
    if plan.variable == MERGES:
        return f"{point.value:,} merges"
    return f"{_name(_field(plan))} {_field(plan).show(point.value)}"


def _why_no_best(sweep: Sweep) -> list[str]:
    """A sentence, if the lowest point with unknown tokens is not the lowest without them."""
    plan = sweep.plan
    with_unknown, without = lowest_point(sweep, known=False), lowest_point(sweep, known=True)
    if with_unknown is None or without is None or with_unknown is without:
        return []
    names = [_where(plan, point) for point in (with_unknown, without)]
    if with_unknown.curve != without.curve:
        curves = [curve_label(plan.candidates[p.curve], plan.variable) for p in (with_unknown, without)]
        names = [f"{curve} at {where}" for curve, where in zip(curves, names, strict=True)]
    return [no_best_note(*names)]


def _caption(sweep: Sweep, train: bool = True) -> str:
    plan = sweep.plan
    fixed = "; ".join(curve_label(each, plan.variable) for each in plan.candidates)
    parts = [f"{sweep.caption}.", f"{fixed}; other settings at their defaults.", *sweep.notices]
    if plan.variable == MERGES:
        parts.append("For each point the text is read as subwords, learned on its training part.")
    if best := best_point(sweep):
        where = f", at {_where(plan, best)}" if plan.variable == MERGES else ""
        parts.append(f"Best on dev: {chosen_label(plan, best)}{where}.")
    if train and any(point.tokens > TRAINING_TOKENS for point in sweep.points):
        sample = formats.count(TRAINING_TOKENS)
        parts.append(f"Training figures on a seeded sample of about {sample} tokens.")
    return " ".join(parts)


def _key(plan: SweepPlan, point: SweepPoint, current: bool) -> SweepPoint | None:
    return point if current and can_become_model(plan, point) else None


def _line(sweep: Sweep, curve: int, dev: bool, options: SweepOptions, current: bool) -> Line:
    """One model's dev or training perplexities."""
    plan, candidate = sweep.plan, sweep.plan.candidates[curve]
    label = curve_label(candidate, plan.variable)
    if not dev:
        label += ", training"
    elif options.train:
        label += ", dev"
    x, y, tips, keys = [], [], [], []
    for point in sorted(sweep.points, key=lambda point: _x(plan, point)):
        score = point.dev if dev else point.train
        height = point.height(options.known, dev)
        if point.curve != curve or score is None or height is None:
            continue
        key = _key(plan, point, current) if dev else None
        figures = f"{height:.3f} bits per character" if plan.variable == MERGES else with_and_without(score)
        tip = f"{label}, {_where(plan, point)}\n{figures}"
        x.append(_x(plan, point))
        y.append(height)
        tips.append(f"{tip}\nClick to make it a model" if key else tip)
        keys.append(key)
    return Line(x, y, label=label, style=candidate.style, dashed=not dev, tips=tips, keys=keys)


def _marks(sweep: Sweep, known: bool, current: bool) -> list[Mark]:
    plan, lowest = sweep.plan, lowest_point(sweep, known)
    if lowest is None or (value := lowest.height(known)) is None:
        return []
    written = f"{value:.3f}" if plan.variable == MERGES else formats.perplexity(value)
    word = "Best" if lowest is best_point(sweep) else "Lowest"
    text = f"{word}: {written}, at {_where(plan, lowest)}"
    style = plan.candidates[lowest.curve].style
    return [Mark(_x(plan, lowest), value, text, style=style, key=_key(plan, lowest, current))]


def _remarks(sweep: Sweep, current: bool) -> list[str]:
    remarks = list(sweep.notices)
    if not current:
        remarks.append("This sweep was made on another corpus.")
    scored = [(point, point.dev) for point in sweep.points if point.dev]
    if not scored:
        return [*remarks, "Training perplexity alone cannot tell which is best."]
    if sweep.plan.variable == MERGES:
        remarks.append("Each point has its own tokens, so perplexities cannot be compared.")
    else:
        remarks.append(f"{formats.percent(scored[0][1].oov_rate)} of the dev tokens are unknown.")
    zeros = [f"{chosen_label(sweep.plan, point)}: {zero_note(dev)}." for point, dev in scored if dev.zero]
    return remarks + _why_no_best(sweep) + zeros[:1]


def sweep_plot(
    sweep: Sweep, baselines: Sequence[Baseline], options: SweepOptions, current: bool = True
) -> Plot:
    """A `SweepPoint` is the key of each dev point that can become a model, while the corpus is `current`."""
    plan, field = sweep.plan, _field(sweep.plan)
    has_dev = any(point.dev for point in sweep.points)
    has_train = options.train or not has_dev
    lines = []
    for curve in range(len(plan.candidates)):
        if has_dev:
            lines.append(_line(sweep, curve, True, options, current))
        if has_train:
            lines.append(_line(sweep, curve, False, options, current))
    rules = baseline_rules(baselines, options.known) if options.others else []
    measure = "Perplexity" if has_train else "Dev perplexity"
    if options.known:
        measure += " without <unk>"
    title, y = f"Perplexity against {_name(field)}", Axis(measure, log=options.log)
    if plan.variable == MERGES:
        title, rules = "Bits per character against merges", []
        y = Axis("Bits per character" if has_train else "Dev bits per character")
    # Where the curves are close to the level line, there is no room for its own label.
    about_rules = "".join(f" The level line is {rule.label}." for rule in rules)
    return Plot(
        lines,
        _x_axis(plan),
        y,
        title=title,
        subtitle=" ".join(_remarks(sweep, current)) + about_rules,
        caption=_caption(sweep, has_train) + about_rules,
        marks=_marks(sweep, options.known, current),
        rules=rules,
    )


def sweep_table(sweep: Sweep, current: bool = True) -> Table:
    plan, best = sweep.plan, best_point(sweep)
    points = sorted(sweep.points, key=lambda point: (point.curve, _x(plan, point)))
    candidates = [plan.candidates[point.curve] for point in points]
    field = _field(plan)
    swept = Column(field.label, [point.value for point in points], "text" if field.choices else "number")
    if plan.variable == SIZE:
        swept = Column("Training tokens", [point.tokens for point in points], "count")
    columns = [Column("Model", [curve_label(each, plan.variable) for each in candidates]), swept]
    if plan.variable == MERGES:
        columns += [
            Column("Training tokens", [point.tokens for point in points], "count"),
            Column("Training", [point.train_per_character for point in points], "bits"),
            Column("Dev", [point.dev_per_character for point in points], "bits"),
        ]
    else:
        columns.append(Column("Training", [point.train.perplexity for point in points], "perplexity"))
    if plan.variable != MERGES and (dev := [point.dev for point in points if point.dev]):
        columns += [
            Column("Dev", [s.perplexity for s in dev], "perplexity", tips=[zero_note(s) for s in dev]),
            Column("Dev without unknown", [score.known_perplexity for score in dev], "perplexity"),
            Column("Unknown", [score.oov_rate for score in dev], "percent"),
        ]
    return Table(
        columns,
        title=f"The {'bits per character' if plan.variable == MERGES else 'perplexities'} of the sweep",
        subtitle=" ".join(_why_no_best(sweep)),
        caption=_caption(sweep),
        styles=[each.style for each in candidates],
        keys=[_key(plan, point, current) for point in points],
        highlighted=[points.index(best)] if best else (),
    )
