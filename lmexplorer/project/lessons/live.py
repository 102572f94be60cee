"""Turning a click into a `PickedNumber`, and finding what that number is now."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lmexplorer.figures.cells import cell_at, single_figures, value_of
from lmexplorer.figures.spec import Figure
from lmexplorer.models.explaining.notation import Written
from lmexplorer.models.explaining.working import Working
from lmexplorer.project.lessons.picked import PickedNumber
from lmexplorer.project.lessons.question import number_in, rounding_of
from lmexplorer.project.project import Project, ShelfEntry
from lmexplorer.project.scores.dev_bits import needs_bits
from lmexplorer.project.session import Session
from lmexplorer.topics.named_model import Probability, WordProbability

_SAME = 1e-4
"""Networks work in single precision, and machines differ in its last digits."""


def is_same(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=_SAME)


def pick_cell(figure: Figure, column: int, row: int, project: Project) -> PickedNumber | None:
    """None if the cell holds no number."""
    cell = cell_at(figure, column, row)
    if (found := value_of(cell, [figure])) is None:
        return None
    label = ", ".join(filter(None, [cell.row, cell.column]))
    number, key = PickedNumber(label, found.value, found.format, cell), found.key
    if isinstance(key, Probability | WordProbability) and not key.named_model.model.is_pretrained:
        probability = pick_probability(key, key.working(), project)
        if is_same(found.value, probability.value):
            # A model of the shelf can be asked whatever the page shows.
            return replace(probability, cell=cell if probability.model is None else None)
        if probability.value and is_same(abs(found.value), -math.log2(probability.value)):
            return replace(
                number, model=probability.model, tokens=probability.tokens, working=probability.working
            )
    return number


def pick_probability(key: object, working: Working, project: Project) -> PickedNumber:
    written = Written(working)
    number = PickedNumber(written.name(), working.probability, "probability", working=written.text())
    if not isinstance(key, Probability | WordProbability):
        return number
    number = replace(number, label=f"{number.label}, {key.named_model.label}")
    entry = next((each for each in project.entries if each.model is key.named_model.model), None)
    if entry is None or isinstance(key, WordProbability):
        return number
    tokens = key.named_model.model.vocabulary.decode([*key.context, key.word])
    return replace(number, model=entry.style, tokens=list(tokens))


def pick_card(entry: ShelfEntry, session: Session) -> PickedNumber | None:
    """The figure that the model's card shows, if it has one yet."""
    project, title = session.project, session.project.title(entry)
    if entry.status != "ready":
        return None
    if project.corpus and needs_bits(project, entry):
        if (bits := session.dev_bits.of(project, entry)) is None:
            return None
        if not math.isnan(bits):
            return PickedNumber(f"Dev bits per character, {title}", bits, "bits", model=entry.style)
    if entry.dev is None:
        return None
    return PickedNumber(f"Dev perplexity, {title}", entry.dev.perplexity, "perplexity", model=entry.style)


def pick_text(text: str, label: str) -> PickedNumber | None:
    """A number that is only known as it is written, so it stays as it is."""
    if (value := number_in(text)) is None:
        return None
    return PickedNumber(label, value, "percent" if "%" in text else "number", rounding=rounding_of(text))


def value_now(number: PickedNumber, session: Session, figures: Sequence[Figure]) -> float | None:
    """None if what it was taken from is not on show, or would take long to ask."""
    if number.cell:
        found = value_of(number.cell, figures)
        return found.value if found else None
    if number.tokens:
        key = _shelf_probability(number, session.project)
        if key is None or number.format != "probability" or key.named_model.model.is_pretrained:
            return None
        return float(key.named_model.model.distribution(np.asarray(key.context, np.int32))[key.word])
    entry = _entry_of(number, session.project)
    on_card = pick_card(entry, session) if entry else None
    return on_card.value if on_card and on_card.format == number.format else None


def renewed(number: PickedNumber, session: Session, figures: Sequence[Figure]) -> PickedNumber | None:
    """As if it were clicked again. None if what it was taken from is not on show."""
    if number.cell:
        for figure in single_figures(figures):
            if found := value_of(number.cell, [figure]):
                return pick_cell(figure, found.column_index, found.row_index, session.project)
        return None
    if value_now(number, session, figures) is None:
        return None
    if key := _shelf_probability(number, session.project):
        return pick_probability(key, key.working(), session.project)
    entry = _entry_of(number, session.project)
    return pick_card(entry, session) if entry else None


def probability_behind(
    number: PickedNumber, project: Project, figures: Sequence[Figure]
) -> Probability | WordProbability | None:
    """What to open "Why?" on. None if the student's changes would have it explain another number."""
    if number.cell and (found := value_of(number.cell, figures)):
        is_explained = isinstance(found.key, Probability | WordProbability)
        return found.key if is_explained and is_same(found.value, number.value) else None
    key = _shelf_probability(number, project)
    if key and not key.named_model.model.is_pretrained and Written(key.working()).text() != number.working:
        return None
    return key


def _shelf_probability(number: PickedNumber, project: Project) -> Probability | None:
    entry = _entry_of(number, project)
    if not (number.tokens and entry and (named_model := entry.named_model)):
        return None
    index = named_model.model.vocabulary.index
    if not all(token in index for token in number.tokens):
        return None
    *context, word = (index[token] for token in number.tokens)
    return Probability(named_model, context, word)


def _entry_of(number: PickedNumber, project: Project) -> ShelfEntry | None:
    return next((entry for entry in project.entries if entry.style == number.model), None)
