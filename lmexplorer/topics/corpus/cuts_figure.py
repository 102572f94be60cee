"""One sentence, as each model cuts it."""

import math
from collections.abc import Sequence

from lmexplorer.figures.palette import ACCENT
from lmexplorer.figures.spec import Column, Passage, Table
from lmexplorer.text.text import END, SYMBOLS
from lmexplorer.text.typed import typed_spans
from lmexplorer.topics.named_model import NamedModel, caption
from lmexplorer.topics.titles import quoted

_SHADE = 0.35


def cuts(named_models: Sequence[NamedModel], sentence: str) -> Passage:
    """Models that cut it alike, and know the same tokens of it, share a line."""
    labels: dict[tuple[str, tuple[tuple[str, bool], ...]], list[str]] = {}
    for each in named_models:
        vocabulary = each.model.vocabulary
        spans = typed_spans(sentence.strip(), vocabulary.tokenizer)
        cut = tuple((token, token in vocabulary.index) for _, _, token in spans if token != SYMBOLS[END])
        labels.setdefault((vocabulary.tokenizer.unit, cut), []).append(each.label)
    tokens: list[str] = []
    values: list[float] = []
    tips: list[str] = []
    given, unknown = [], []
    for (unit, cut), names in labels.items():
        heading = f"{len(cut):,} {unit}{'' if len(cut) == 1 else 's'}: {'; '.join(names)}"
        given.append(len(tokens))
        unknown += [len(tokens) + 2 + place for place, (_, known) in enumerate(cut) if not known]
        tokens += [heading, "\n", *(token for token, _ in cut), "\n"]
        values += [math.nan, math.nan, *[_SHADE] * len(cut), math.nan]
        tips += [heading, "", *(token if known else f"{token}: read as <unk>" for token, known in cut), ""]
    rows = [(name, cut) for (_, cut), names in labels.items() for name in names]
    columns = [
        Column("Model", [name for name, _ in rows]),
        Column("Tokens", [len(cut) for _, cut in rows], "count"),
        Column("Unknown", [sum(not known for _, known in cut) for _, cut in rows], "count"),
        Column("Sentence", [" ".join(token for token, _ in cut) for _, cut in rows]),
    ]
    return Passage(
        tokens,
        values,
        limits=(0, 1),
        styles=(ACCENT, ACCENT),
        given=given,
        unknown=unknown,
        tips=tips,
        title=f"How each model cuts {quoted(sentence)}",
        subtitle="▁ is a space, <0xE7> is one byte of a character, and an underlined token is unknown.",
        caption=caption(named_models),
        data=Table(columns),
    )
