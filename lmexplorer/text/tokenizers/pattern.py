"""What tokenizers that work by a regular expression share. Each distinct chunk is tokenised only once."""

import re
import unicodedata
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any, ClassVar

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.limits import require_memory
from lmexplorer.core.monitor import Monitor
from lmexplorer.text.capitals import find_capitals
from lmexplorer.text.chunks import Chunks
from lmexplorer.text.layout import INVISIBLE
from lmexplorer.text.text import END, START, SYMBOLS, UNK, look_up
from lmexplorer.text.tokenizers.base import Capitals, Span, Tokenized, Tokenizer
from lmexplorer.text.tokenizers.chunk_tokens import ChunkTokens
from lmexplorer.text.written import WrittenText

BLANK = r"\s\x00-\x1f\u200b"
CHARACTER = rf"(?![{BLANK}{INVISIBLE}])\X"
"""What a reader sees as one character."""
SYMBOL = "</?s>|<unk>"
_TYPOGRAPHY = str.maketrans("‘’ʼ“”„‐‑", "'''\"\"\"--", INVISIBLE)
_BATCH_CHARACTERS = 1 << 17
_MEMORY_PER_CHUNK = 250


class PatternTokenizer(Tokenizer):
    """A token is a match of a pattern, and never reaches across white space."""

    space_token: ClassVar[str | None] = None
    """The token that stands between chunks, if any does."""

    @abstractmethod
    def pattern(self) -> Any:
        """A compiled pattern of `re` or `regex` that matches each token and each line break."""

    def safe_cut(self) -> str:
        """A pattern that ends where no token straddles, so that even Chinese can be read in batches."""
        return "\n|[\u4e00-\u9fff](?=[\u4e00-\u9fff])|[a-z],(?=[a-z])"

    def plain_form(self, word: str) -> str:
        return plain_typography(word)

    def spans(self, sentence: str, finished: bool = True) -> list[Span]:
        matches = self.pattern().finditer(sentence.replace("\n", " "))
        return [Span(match.start(), match.end(), self.normalise(match[0])) for match in matches]

    def join(
        self, tokens: Iterable[str], spellings: Mapping[str, str] | None = None, opening: bool = True
    ) -> str:
        lines, line = [], ""
        restores_capitals = spellings is not None and self.folds
        usual = spellings if spellings and self.folds and self.whole_words else {}
        for token in tokens:
            if token == SYMBOLS[END]:
                lines.append(line)
                line, opening = "", True
            elif token != SYMBOLS[START]:
                token = " " if token == self.space_token else usual.get(token, token)
                if opening:
                    if restores_capitals and token[0].isalnum():
                        token = self.capitalise(token)
                    opening = not any(map(str.isalnum, token))
                line += self.space_between(line, token) + token
        return "\n".join([*lines, line] if line else lines)

    def tokenize_all(self, written: WrittenText, chunks: Chunks | None, monitor: Monitor) -> Tokenized:
        chunks = chunks or Chunks.of(written, monitor.part(0, 0.2))
        require_memory(_MEMORY_PER_CHUNK * len(chunks.distinct), "A text with so many different words")
        types, tokens = self.tokenize_chunks(chunks, monitor.part(0.2, 1))
        if not self.folds:
            return Tokenized(types, tokens)
        folded_types, folded_ids = _merge(types, self.fold("\n".join(types)).split("\n"))
        capitals = Capitals()
        if self.whole_words:
            capitals = find_capitals(types, [folded_types[i] for i in folded_ids.tolist()], tokens)
        return Tokenized(folded_types, look_up(folded_ids, tokens, out=tokens), capitals)

    def tokenize_chunks(self, chunks: Chunks, monitor: Monitor) -> tuple[list[str], Ints]:
        """The types and the tokens of a text, before any capitals are folded."""
        types, table = self._tokenize_distinct(chunks.distinct, monitor.part(0, 0.6))
        return types, table.expand(chunks, self.space_token is not None, monitor.part(0.6, 1))

    def _tokenize_distinct(self, chunks: list[str], monitor: Monitor) -> tuple[list[str], ChunkTokens]:
        joined, pattern, safe_cut = "\n".join([*chunks, ""]), self.pattern(), re.compile(self.safe_cut())
        # The regex module would otherwise release and take the interpreter's lock for every token.
        options = {} if isinstance(pattern, re.Pattern) else {"concurrent": False}
        reserved = [*SYMBOLS, self.space_token] if self.space_token else SYMBOLS
        index: dict[str, int] = defaultdict(count(len(reserved)).__next__, {"\n": -1})
        index.update(zip(reserved, count()))
        found, start = [np.zeros(0, np.int32)], 0
        while start < len(joined):
            monitor.progress(start / len(joined), "Finding the tokens")
            cut = safe_cut.search(joined, start + _BATCH_CHARACTERS)
            stop = cut.end() if cut else len(joined)
            matched = pattern.findall(joined, start, stop, **options)
            found.append(np.fromiter(map(index.__getitem__, matched), np.int32))
            start = stop
        matches, match_ids = list(index)[1:], np.concatenate(found)
        del index, found
        forms = [
            match if match.isascii() and "&" not in match else self.plain_form(match) for match in matches
        ]
        types, type_ids = _merge(matches, forms)
        # Sentences have been found already, so whatever still looks like a boundary symbol is none.
        type_ids[(type_ids == START) | (type_ids == END)] = UNK
        spares = np.flatnonzero(match_ids < 0).astype(np.int32)
        lengths = np.diff(spares, prepend=np.int32(-1)) - 1
        tokens = look_up(type_ids, match_ids)
        tokens[spares] = len(SYMBOLS) if self.space_token else END
        return types, ChunkTokens(tokens, spares - lengths, lengths)


def _merge(words: list[str], forms: list[str]) -> tuple[list[str], Ints]:
    """The distinct forms of distinct words, and which of them each word has."""
    if forms == words:
        return words, np.arange(len(words), dtype=np.int32)
    index: dict[str, int] = defaultdict(count().__next__)
    form_ids = np.fromiter(map(index.__getitem__, forms), np.int32)
    return list(index), form_ids


def plain_typography(word: str) -> str:
    """With straight quotation marks, plain hyphens and composed accents, and nothing invisible."""
    return word if word.isascii() else unicodedata.normalize("NFC", word.translate(_TYPOGRAPHY))
