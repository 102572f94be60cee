"""The table of surprisals: the user's own columns, then a model's bits for each word or sentence."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Column, Table
from lmexplorer.text.text import END, SYMBOLS
from lmexplorer.topics.named_model import NamedModel, caption
from lmexplorer.topics.sentences.scores import ModelBits, StimulusScores, score_stimuli
from lmexplorer.topics.sentences.stimuli import Stimuli
from lmexplorer.topics.sentences.stored_table import PackedStrings, text_column
from lmexplorer.topics.sentences.token_words import LAST_END

Per = Literal["word", "sentence"]
_CLASH_SUFFIX = "_lm"
_HELP = {
    "bits": "−log₂ P of its tokens, plus the spelling of any that is unknown.",
    "position": "The word's place in its sentence, from 1.",
    "unknown": "1 if the model does not know it, or a part of it.",
    "spelling_bits": "The part of its bits that spells what is unknown.",
    "bits_corrected": "For a subword model: with the space after a word charged to it, not to the next.",
    "end_bits": "The bits of the end symbol after a sentence's last word.",
    "words": "How many words it has, as written.",
    "unknown_words": "How many of them the model does not know.",
}
Arrays = dict[str, Floats | Ints]


def score_with_each(
    named_models: Sequence[NamedModel], stimuli: Stimuli, monitor: Monitor = SILENT
) -> list[ModelBits]:
    count = len(named_models)
    return [
        ModelBits(each, score_stimuli(each.model, stimuli, monitor.step(n, count)))
        for n, each in enumerate(named_models)
    ]


def table_title(stimuli: Stimuli, per: Per) -> str:
    return f"Surprisal of every {per}" + (f" of {stimuli.table.name}" if stimuli.table.name else "")


def surprisal_table(
    stimuli: Stimuli, results: Sequence[ModelBits], per: Per, monitor: Monitor = SILENT
) -> Table:
    """One model's rows after another's, each in the order of the text. A key is a text's number."""
    rows_of = _word_rows if per == "word" else _sentence_rows
    blocks = [rows_of(stimuli, each.scores) for each in results]
    arrays = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    if all(each.scores.word_corrections is None for each in results):
        arrays.pop("bits_corrected", None)
    texts = arrays.pop("text")
    own = _own_columns(stimuli, arrays.pop("row"), texts, per)

    models = np.arange(len(blocks)).repeat([len(block["bits"]) for block in blocks])
    added = [text_column("model", [each.named_model.label for each in results], models)]
    for name, values in arrays.items():
        if name != "word":
            kind: Literal["count", "bits"] = "count" if values.dtype.kind == "i" else "bits"
            added.append(Column(name, values, kind, help=_HELP[name]))
        elif stimuli.word_of_row is None or stimuli.table.columns[stimuli.column] != "word":
            added.append(text_column(name, _with_end_symbol(stimuli.words), values))
    taken = {column.name for column in own}
    for column in added:
        name = column.name
        while name in taken:
            name += _CLASH_SUFFIX
        own.append(replace(column, name=name))
    return Table(
        own,
        keys=texts,
        title=table_title(stimuli, per),
        caption=caption([each.named_model for each in results]),
    )


def _with_end_symbol(words: PackedStrings) -> PackedStrings:
    symbol, size = np.frombuffer(SYMBOLS[END].encode(), np.uint8), len(words.data)
    return PackedStrings(
        np.r_[words.data, symbol], np.r_[words.starts, size], np.r_[words.stops, size + len(symbol)]
    )


def _own_columns(stimuli: Stimuli, rows: Ints, texts: Ints, per: Per) -> list[Column]:
    table = stimuli.table
    columns = [text_column(name, cells, rows) for name, cells in zip(table.columns, table.cells, strict=True)]
    if not stimuli.is_table:
        *documents, text = columns
        numbers = Column("sentence", texts + 1, "count")
        return [*documents, numbers] if per == "word" else [*documents, numbers, text]
    if per == "word" or stimuli.word_of_row is None:
        return columns
    # Of a table of words, a sentence keeps the columns that are the same in all its rows.
    text_of_row = stimuli.text_of_word()[stimuli.word_of_row]
    first_rows = stimuli.row_of_word()[stimuli.word_starts[text_of_row]]
    kept = [
        i
        for i, cells in enumerate(table.cells)
        if i != stimuli.column and list(cells) == list(cells[first_rows])
    ]
    name = "text" + _CLASH_SUFFIX if "text" in table.columns else "text"
    return [*(columns[i] for i in kept), text_column(name, stimuli.texts, texts)]


def _word_rows(stimuli: Stimuli, scores: StimulusScores) -> Arrays:
    texts, positions = stimuli.text_of_word(), stimuli.positions()
    corrections = np.nan if scores.word_corrections is None else scores.word_corrections
    words: Arrays = {
        "row": texts,
        "text": texts,
        "position": positions,
        "word": np.arange(len(texts)),
        "bits": scores.word_bits,
        "unknown": scores.word_unknown.astype(np.int64),
        "spelling_bits": scores.word_spelling_bits,
        "bits_corrected": scores.word_bits + corrections,
    }
    if stimuli.word_of_row is not None:
        words["end_bits"] = np.full(len(texts), np.nan)
        words["end_bits"][stimuli.word_starts[1:] - 1] = scores.end_bits
        rows = {name: values[stimuli.word_of_row] for name, values in words.items()}
        return rows | {"row": np.arange(len(stimuli.table))}
    ended = np.flatnonzero(~np.isnan(scores.end_bits))
    places, tokens = stimuli.word_starts[ended + 1], scores.tokens
    ends = {
        "row": ended,
        "text": ended,
        "bits": scores.end_bits[ended],
        "position": positions[places - 1] + 1,
        "word": len(texts),
        "unknown": 0,
        "spelling_bits": 0,
        "bits_corrected": scores.end_bits[ended]
        + tokens.correction[(tokens.word == LAST_END) & tokens.counted],
    }
    return {name: np.insert(values, places, ends[name]) for name, values in words.items()}


def _sentence_rows(stimuli: Stimuli, scores: StimulusScores) -> Arrays:
    firsts, texts = stimuli.word_starts[:-1], stimuli.text_of_word()
    is_word = stimuli.words.stops > stimuli.words.starts
    return {
        "row": stimuli.row_of_word()[firsts],
        "text": np.arange(len(stimuli)),
        "bits": scores.totals,
        "words": np.bincount(texts[is_word], minlength=len(stimuli)),
        "unknown_words": np.bincount(texts[scores.word_unknown], minlength=len(stimuli)),
        "spelling_bits": np.add.reduceat(scores.word_spelling_bits, firsts),
    }
