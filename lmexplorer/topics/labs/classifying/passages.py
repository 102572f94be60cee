"""Cutting long documents into passages, and holding those out with their neighbours.

Neighbouring passages share their names and their subject, so a score on scattered ones would flatter.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, groupby, pairwise
from pathlib import PurePath

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.text.options import Reading
from lmexplorer.text.repeats import first_copies
from lmexplorer.text.splits import hold_out
from lmexplorer.text.text import Document
from lmexplorer.text.tokenize import tokenize_documents
from lmexplorer.topics.labs.classifying.reading import listed
from lmexplorer.topics.labs.held_out import Division, HeldOutSettings, comparable

_USUAL_LENGTH = 100
_LONG_DOCUMENT, _SHORT_DOCUMENT = 20_000, 1_000
"""In characters: some 3,500 and 200 words."""
_ENOUGH_DOCUMENTS = 10
_LARGEST_SHARE = 0.25
"""A document that is more of its class than this cannot be held out whole."""
_RUNS = 25
_FEWEST_PASSAGES = 5
_FEWEST_AUTHORS = 3
_YEAR = re.compile(r"(?<![^\W_])(1[5-9]|20)\d\d(?![^\W_])")
_ITALICS_MARK = re.compile(r"(?<!\w)_(?=[^\s_])|(?<=[^\s_])_(?!\w)")


@dataclass(frozen=True, slots=True)
class CutPassage(Document):
    document: int = 0
    """Which document it was cut from."""
    group: str = ""
    """Passages of one class and group are held out together."""


def passage_length(documents: Sequence[Document], asked: int | None) -> int:
    """In words, or 0 to leave the documents whole. They are cut if they are long, or few and not short."""
    if asked is not None:
        return asked
    mean = sum(len(each.text) for each in documents) / max(len(documents), 1)
    few = len(documents) < _ENOUGH_DOCUMENTS * len({each.label for each in documents})
    return _USUAL_LENGTH if mean > (_SHORT_DOCUMENT if few else _LONG_DOCUMENT) else 0


def cut(documents: Sequence[Document], length: int, monitor: Monitor) -> list[CutPassage]:
    """Whole sentences, about `length` word tokens at a time, without what repeats an earlier passage."""
    # Some editions mark _italics_ so and others do not, which would tell editions apart, not authors.
    unmarked = [
        replace(each, text=_ITALICS_MARK.sub("", each.text)) if "_" in each.text else each
        for each in documents
    ]
    text = tokenize_documents(unmarked, Reading(), monitor)
    is_original = first_copies(text) == np.arange(len(text.written))
    if copies := np.count_nonzero(~is_original):
        monitor.notice(f"Sentences that repeat an earlier passage were left out: {copies:,}.")
    written, sizes = text.written.only(is_original), np.diff(text.sentence_starts)[is_original] - 1
    passages = []
    for number, (first, stop) in enumerate(pairwise([*written.document_starts.tolist(), len(written)])):
        if first == stop:
            continue
        ends = np.cumsum(sizes[first:stop])
        pieces = max(round(ends[-1] / length), 1)
        # Each sentence goes to the piece in which its middle lies.
        piece = (ends - sizes[first:stop] / 2) * pieces // max(ends[-1], 1)
        bounds = (first + np.r_[0, np.flatnonzero(np.diff(piece)) + 1, stop - first]).tolist()
        name, label = documents[number].name, documents[number].label
        for start, end in pairwise(bounds):
            lines = written.lines(start, end).decode(errors="replace")
            passages.append(CutPassage(name, lines, label, True, number, str(number)))
    return passages


def _author(passage: CutPassage) -> str:
    """A document's name without its year: "Obama 2009" and "Obama 2010" have one author."""
    return _YEAR.sub("", PurePath(passage.name).name.removesuffix(".txt")).strip(" -_")


def _are_named_by_author(classes: Sequence[Sequence[CutPassage]]) -> bool:
    def has_authors(passages: Sequence[CutPassage]) -> bool:
        names = {PurePath(each.name).name: _author(each) for each in passages}
        return _FEWEST_AUTHORS <= len(set(names.values())) < len(names)

    return sum(map(has_authors, classes)) > 1


def _has_enough_documents(passages: Sequence[CutPassage]) -> bool:
    sizes = Counter(each.document for each in passages)
    return len(sizes) >= _ENOUGH_DOCUMENTS and max(sizes.values()) <= _LARGEST_SHARE * len(passages)


def _in_runs(passages: Sequence[CutPassage]) -> list[CutPassage]:
    return [replace(each, group=str(i * _RUNS // len(passages))) for i, each in enumerate(passages)]


def _by_documents_or_runs(classes: list[list[CutPassage]], monitor: Monitor) -> list[list[CutPassage]]:
    if few := [passages[0].label for passages in classes if not _has_enough_documents(passages)]:
        whose = "" if len(few) == len(classes) else f" of {listed(few)}"
        monitor.notice(
            f"Runs of passages{whose} were held out from the documents that were learned from, so names and "
            "subjects help as well as style."
        )
    return [passages if _has_enough_documents(passages) else _in_runs(passages) for passages in classes]


def divide_passages(
    passages: Sequence[CutPassage], settings: HeldOutSettings, monitor: Monitor
) -> tuple[Division[Document], str]:
    """Hold out a share of each class's authors, documents or runs, and any passage equal to one of theirs.

    The string says which of the three it was, for captions.
    """
    classes = [list(own) for _, own in groupby(passages, lambda each: each.label)]
    if len(second_largest := sorted(classes, key=len)[-2:][0]) < _FEWEST_PASSAGES:
        raise UserError(
            f"{second_largest[0].label} is too short to hold some out: it takes {_FEWEST_PASSAGES} passages, "
            f"and has {len(second_largest)}. Give more text, or a smaller passage length."
        )
    if by_author := _are_named_by_author(classes):
        classes = [[replace(each, group=_author(each)) for each in own] for own in classes]
        unit = "author"
    else:
        unit = "document" if all(map(_has_enough_documents, classes)) else "runs within documents"
        classes = _by_documents_or_runs(classes, monitor)
    held, held_names, unscored = set(), [], []
    for own in classes:
        groups = list(dict.fromkeys(each.group for each in own))
        if len(groups) == 1:
            unscored.append(own[0].label)
            continue
        chosen, _ = hold_out(len(groups), max(settings.share, 1 / len(groups)), 0, settings.seed)
        held_groups = list(compress(groups, chosen))
        held_names += held_groups
        held |= {comparable(each.text) for each in own if each.group in held_groups}
    if by_author:
        monitor.notice(
            f"Whole authors were held out, going by the documents' names: {listed(held_names, 6)}. "
            "Another seed picks others, and may change the score a lot."
        )
    if unscored:
        monitor.notice(
            f"Nothing could be held out of {listed(unscored)}, for lack of a second author or passage."
        )
    division: Division[Document] = Division([], [], from_test_set=False)
    for own in classes:
        for each in own:
            (division.held_out if comparable(each.text) in held else division.training).append(each)
    return division, f"held out by {unit}"
