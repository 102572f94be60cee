"""Text that is tokenised already: a token is what stands between white space."""

import re
import unicodedata

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.text.chunks import Chunks
from lmexplorer.text.text import END, START, SYMBOLS, UNK, look_up
from lmexplorer.text.tokenizers.pattern import PatternTokenizer

_TOKEN = re.compile(r"\n|[^\s\x00-\x1f\ufeff]+")


class SpaceTokenizer(PatternTokenizer):
    name = "spaces"
    pretokenised = True

    def pattern(self) -> re.Pattern[str]:
        return _TOKEN

    def safe_cut(self) -> str:
        return "\n"

    def plain_form(self, word: str) -> str:
        return unicodedata.normalize("NFC", word)

    def tokenize_chunks(self, chunks: Chunks, monitor: Monitor) -> tuple[list[str], Ints]:
        joined = " ".join(chunks.distinct)
        is_plain = joined.isprintable() and unicodedata.is_normalized("NFC", joined)
        if not is_plain or SYMBOLS[START] in joined or SYMBOLS[END] in joined:
            return super().tokenize_chunks(chunks, monitor)
        # With nothing to cut at, to compose or to take for a boundary, each chunk is a token as it stands.
        types = [*SYMBOLS, *chunks.distinct]
        type_ids = np.arange(len(SYMBOLS), len(types), dtype=np.int32)
        if SYMBOLS[UNK] in chunks.distinct:
            place = chunks.distinct.index(SYMBOLS[UNK])
            del types[len(SYMBOLS) + place]
            type_ids[place:] -= 1
            type_ids[place] = UNK
        return types, np.insert(look_up(type_ids, chunks.ids), np.flatnonzero(chunks.ends) + 1, END)
