"""Pieces of words as tokens, by byte-pair encoding that is learned from the training text."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from lmexplorer.core.limits import require_memory
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.store import Record
from lmexplorer.text.chunks import Chunks
from lmexplorer.text.options import Reading
from lmexplorer.text.text import END, SYMBOLS, tally
from lmexplorer.text.tokenizers.base import Tokenized
from lmexplorer.text.tokenizers.chunk_tokens import ChunkTokens
from lmexplorer.text.tokenizers.merges import Merge, learn_merges
from lmexplorer.text.tokenizers.pattern import plain_typography
from lmexplorer.text.tokenizers.pieces import BLANKS, PieceTokenizer, piece_name
from lmexplorer.text.written import WrittenText

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

_BYTES = (*range(0x20, 0xC0), *range(0xC2, 0xF5))
"""All that UTF-8 has, but for the control characters, which are read as spaces."""
_MEMORY_PER_CHARACTER = 150


class SubwordTokenizer(PieceTokenizer):
    """Merges start from the characters of the training text. Any other character is spelt in bytes.

    The first word of a sentence has a space before it too, so that a word is cut alike wherever it stands.
    Before it has learned, each word is one piece.
    """

    name = "subwords"
    learns = True

    def __init__(self, reading: Reading, alphabet: str = "", merges: Sequence[Merge] = ()) -> None:
        super().__init__(reading)
        self.alphabet = alphabet
        self.merges = tuple(merges)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.reading, self.alphabet, self.merges)

    def plain_form(self, word: str) -> str:
        return plain_typography(word)

    def words(self, sentence: str) -> list[str]:
        """What no merge reaches across: words and punctuation marks, each with the space before it."""
        chunks = self.normalise(BLANKS.sub(" ", sentence)).encode(errors="replace").decode().split()
        return _word_pattern().findall(" " + " ".join(chunks)) if chunks else []

    def pieces(self, sentence: str) -> list[str]:
        return list(chain.from_iterable(self._cut(self.words(sentence))))

    def _cut(self, words: list[str]) -> list[list[str]]:
        if not self.alphabet:
            return [[piece_name(word.encode(errors="replace"))] for word in words]
        names, encode = self._names, self._encoder.encode
        return [[names[i] for i in encode(word).ids] for word in words]

    def tokenize_all(self, written: WrittenText, chunks: Chunks | None, monitor: Monitor) -> Tokenized:
        chunks = chunks or Chunks.of(written, monitor.part(0, 0.3))
        words_of_chunks = [self.words(chunk) for chunk in chunks.distinct]
        monitor.progress(0.5, "Finding the tokens")
        words = list(dict.fromkeys(chain.from_iterable(words_of_chunks)))
        index = {symbol: i for i, symbol in enumerate(SYMBOLS)}
        ids = {
            word: [index.setdefault(piece, len(index)) for piece in pieces]
            for word, pieces in zip(words, self._cut(words), strict=True)
        }
        rows = [[i for word in each for i in ids[word]] + [END] for each in words_of_chunks]
        sizes = np.fromiter(map(len, rows), np.int32)
        tokens = np.fromiter(chain.from_iterable(rows), np.int32)
        table = ChunkTokens(tokens, sizes.cumsum() - sizes, sizes - 1)
        return Tokenized(list(index), table.expand(chunks, False, monitor.part(0.8, 1)))

    def learn(self, training: WrittenText, monitor: Monitor) -> Self:
        chunks, wanted = Chunks.of(training, monitor.part(0, 0.2)), self.reading.merges
        counts: Counter[str] = Counter()
        for chunk, count in zip(
            chunks.distinct, tally(chunks.ids, len(chunks.distinct)).tolist(), strict=True
        ):
            for word in self.words(chunk):
                counts[word] += count
        require_memory(_MEMORY_PER_CHARACTER * sum(map(len, counts)), "Learning merges from so many words")
        merges: list[Merge] = []
        for merge in islice(learn_merges(counts), wanted):
            monitor.progress(0.3 + 0.7 * len(merges) / wanted, "Learning the merges")
            merges.append(merge)
        return type(self)(self.reading, "".join(sorted({" ", *"".join(counts)})), merges)

    def all_tokens(self) -> list[str]:
        if not self.alphabet:
            return []
        single = [self._names[byte] for byte in _BYTES]
        return [name for name in single if name == self.fold(name) or len(name) > 1] + self._names[256:]

    @cached_property
    def _long_pieces(self) -> list[str]:
        """Those of several bytes. In the encoder they follow the 256 single bytes."""
        characters = [character for character in self.alphabet if not character.isascii()]
        return list(dict.fromkeys(characters + [left + right for left, right, _ in self.merges]))

    @cached_property
    def _names(self) -> list[str]:
        single = [piece_name(bytes([byte])) for byte in range(256)]
        return single + [piece_name(piece.encode()) for piece in self._long_pieces]

    @cached_property
    def _encoder(self) -> "CompiledTokenizer":
        import tokenizers

        single = [chr(byte) if byte < 128 else f"<0x{byte:02X}>" for byte in range(256)]
        ids = {piece: i for i, piece in enumerate(single + self._long_pieces)}
        pairs = [(left, right) for left, right, _ in self.merges]
        return tokenizers.Tokenizer(tokenizers.models.BPE(ids, pairs, byte_fallback=True)).compile()

    def state(self) -> Record:
        return {"alphabet": self.alphabet, "merges": [list(merge) for merge in self.merges]}

    @classmethod
    def restore(cls, reading: Reading, state: Record) -> Self:
        alphabet = str(state["alphabet"])
        merges = [Merge(str(left), str(right), int(count)) for left, right, count in state["merges"]]
        known = set(alphabet)
        for left, right, _ in merges:
            if left not in known or right not in known:
                raise ValueError("a merge joins pieces that do not exist")
            known.add(left + right)
        return cls(reading, alphabet, merges)


@cache
def _word_pattern() -> Any:
    import regex

    letters = r"[\p{L}\p{N}\p{M}\u200c\u200d]+"
    return regex.compile(rf" ?(?:{letters}(?:'{letters})*|-+|\.+|\X)")
