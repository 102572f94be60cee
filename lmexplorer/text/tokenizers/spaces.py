"""Text that is tokenised already: a token is what stands between white space."""

import re
import unicodedata

import numpy as np

from lmexplorer.core.monitor import Monitor
from lmexplorer.text.chunks import Chunks
from lmexplorer.text.text import END, SYMBOLS, UNK, look_up
from lmexplorer.text.tokenizers.base import Tokenized
from lmexplorer.text.tokenizers.pattern import PatternTokenizer
from lmexplorer.text.written import WrittenText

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

    def tokenize_all(self, written: WrittenText, chunks: Chunks | None, monitor: Monitor) -> Tokenized:
        chunks = chunks or Chunks.of(written, monitor.part(0, 0.2))
        joined = " ".join(chunks.distinct)
        if not (joined.isprintable() and unicodedata.is_normalized("NFC", joined)):
            return super().tokenize_all(written, chunks, monitor)
        # With no unusual space to cut at and no accent to compose, the chunks are the tokens.
        words, is_word = list(chunks.distinct), np.ones(len(chunks.distinct), bool)
        for symbol in SYMBOLS:
            if symbol in joined and symbol in words:
                words.remove(symbol)
                is_word[chunks.distinct.index(symbol)] = False
        types = np.where(is_word, is_word.cumsum() + len(SYMBOLS) - 1, UNK).astype(np.int32)
        tokens = np.insert(look_up(types, chunks.ids), np.flatnonzero(chunks.ends) + 1, END)
        return Tokenized([*SYMBOLS, *words], tokens)
