"""Corpora, texts and vocabularies of format version 1, which kept tokens but not the text as written."""

from dataclasses import replace

import numpy as np

from lmexplorer.core.store import Record
from lmexplorer.migration.rebuilding import written_lines
from lmexplorer.text.capitals import find_capitals
from lmexplorer.text.options import Reading
from lmexplorer.text.text import END, Text
from lmexplorer.text.tokenizers import tokenizer_for
from lmexplorer.text.written import WrittenText


def upgrade_corpus(corpus: Record) -> Record:
    parts = {
        name: part | {"text": part["text"] and upgrade_text(part["text"])}
        for name, part in corpus["parts"].items()
    }
    vocabulary = upgrade_vocabulary(corpus["vocabulary"])
    return corpus | {
        "text": upgrade_text(corpus["text"]),
        "vocabulary": vocabulary,
        "parts": parts,
        "copies_left_out": 0,
    }


def upgrade_text(text: Record) -> Record:
    """The same tokens, with sentences that are put together from them and marked as rebuilt."""
    tokenizer = tokenizer_for(Reading.parse(text["reading"]))
    types, tokens, spellings = text["types"], text["tokens"], text["spellings"]
    stops = np.flatnonzero(tokens == END) + 1
    lines = b"".join(written_lines(types, tokens, tokenizer, spellings))
    document_starts = np.searchsorted(stops, np.asarray(text["starts"]), side="right")
    written = WrittenText.rebuild(lines, document_starts, text["names"], text["labels"])
    capitals = find_capitals([spellings.get(word, word) for word in types], types, tokens)
    written = replace(written, layout=text["layout"])
    return Text(written, tokenizer, types, tokens, capitals, tuple(text["notices"])).state()


def upgrade_vocabulary(vocabulary: Record) -> Record:
    """Version 1 had the rare words in the order of the text, and the spellings of dev and test words."""
    training_words = {*vocabulary["words"], *vocabulary["rare"]}
    spellings = sorted(vocabulary["spellings"].items())
    return vocabulary | {
        "tokenizer": tokenizer_for(Reading.parse(vocabulary["reading"])).record(),
        "rare": sorted(vocabulary["rare"]),
        "spellings": {word: spelling for word, spelling in spellings if word in training_words},
    }
