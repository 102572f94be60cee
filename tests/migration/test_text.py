"""Texts and vocabularies of format version 1."""

import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.migration import rebuilding
from lmexplorer.migration.text import upgrade_text, upgrade_vocabulary
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Reading
from lmexplorer.text.text import SYMBOLS, Text
from lmexplorer.text.tokenize import tokenize
from lmexplorer.text.vocabulary import Vocabulary

READING = {"tokens": "words", "case": "fold", "sentences": "auto"}


def test_a_text_is_rebuilt_around_exactly_its_tokens():
    saved = {
        "types": [*SYMBOLS, "we", "saw", "rome", "-", "."],
        "tokens": np.array([3, 4, 5, 7, 1, 5, 6, 6, 4, 1], np.int32),
        "reading": READING,
        "spellings": {"rome": "Rome"},
        "notices": [],
        "names": ["a", "empty", "b"],
        "labels": ["", "", ""],
        "starts": np.array([0, 5, 5]),
        "layout": "one sentence a line",
    }
    text = Text.restore(upgrade_text(saved))
    assert np.array_equal(text.tokens, saved["tokens"])
    assert np.array_equal(text.document_starts, saved["starts"])
    assert list(text.written) == ["We saw Rome.", "Rome--saw"]
    assert text.spans(1) == [(0, 4, "rome"), (4, 5, "-"), (5, 6, "-"), (6, 9, "saw")]
    assert Corpus.build("", text).vocabulary.spellings == {"rome": "Rome"}
    with pytest.raises(UserError, match="open its file again"):
        text.written.characters()


@pytest.mark.parametrize(
    ("options", "lines"),
    [
        (
            {},
            [
                '"We saw Rome," she said, "and left."',
                "The boys' toys ('all new') cost $5.",
                "A _very_ old one.",
            ],
        ),
        ({}, ["He says 'no' to \"her 'plan'\" at once.", "...", "(Well-known words.)"]),
        ({"language": "fr"}, ["Il n'a pas vu l'homme."]),
        ({"language": "zh"}, ["悟空道：走罢。"]),
        ({"tokens": "characters"}, ['"So it goes."', "And so on."]),
        ({"tokens": "spaces"}, ['" Kept , as Is "', "b"]),
    ],
)
def test_ordinary_sentences_come_back_as_they_were_written(options, lines, monkeypatch):
    monkeypatch.setattr(rebuilding, "_BATCH_SENTENCES", 2)
    text = tokenize("\n".join(lines), Reading.parse({"sentences": "lines", **options}))
    written = rebuilding.written_lines(text.types, text.tokens, text.tokenizer, {"rome": "Rome"})
    assert b"".join(written).decode().splitlines() == lines


def test_a_vocabulary_forgets_the_order_of_rare_words_and_held_out_spellings():
    saved = {
        "words": [*SYMBOLS, "rome"],
        "counts": np.array([2, 1, 0, 2]),
        "reading": READING,
        "conventions": {},
        "rare": ["zoe", "ann"],
        "spellings": {"zoe": "Zoe", "secret": "Secret", "rome": "Rome"},
    }
    vocabulary = Vocabulary.restore(upgrade_vocabulary(saved))
    assert vocabulary.rare == ["ann", "zoe"]
    assert list(vocabulary.spellings.values()) == ["Rome", "Zoe"]
