"""The byte-level tokenizer of a pretrained model, from its tokenizer.json."""

import json
import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import reading as reading_file
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.store import Record
from lmexplorer.text.chunks import Chunks
from lmexplorer.text.options import Reading
from lmexplorer.text.text import END, SYMBOLS, tally
from lmexplorer.text.tokenizers.base import Tokenized
from lmexplorer.text.tokenizers.pieces import BLANKS, PieceTokenizer, piece_name
from lmexplorer.text.written import WrittenText

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

FIRST_ID = len(SYMBOLS)
"""Our id of the model's token 0. The others follow in the model's order."""
_BATCH_SENTENCES = 1 << 10
_LONGEST_GAP = 256
_END_OF_TEXT = "<|endoftext|>"
_SPECIAL = {"special": True, "single_word": False, "lstrip": False, "rstrip": False, "normalized": False}
_BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
_SHOWN_BYTES = (*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100))
# A byte-level vocabulary writes each of the other bytes as a letter from U+0100 on.
_TO_BYTES = {0x100 + n: byte for n, byte in enumerate(sorted(set(range(256)).difference(_SHOWN_BYTES)))}


class PretrainedTokenizer(PieceTokenizer):
    """A document is read as running text: a sentence begins with the white space that stands before it.

    Accents are composed. A run of white space is one space, one line break, or two for a new paragraph.
    Text that spells a special token, such as <|endoftext|>, is only text.
    """

    name = "pretrained"
    lossless = True

    def __init__(self, reading: Reading, definition: str) -> None:
        super().__init__(reading)
        self.definition = definition

    @classmethod
    def from_file(cls, path: Path) -> Self:
        """From a model's tokenizer.json."""
        with reading_file(path):
            return cls._from_json(path.read_text("utf-8", "replace"), path)

    @classmethod
    def from_merges(cls, vocabulary: Path, merges: Path) -> Self:
        """From vocab.json and merges.txt, as GPT-2's tokenizer was first saved."""
        try:
            tokens, lines = json.loads(vocabulary.read_bytes()), merges.read_text("utf-8").splitlines()
            special = [
                {"id": tokens[name], "content": name, **_SPECIAL} for name in tokens if name == _END_OF_TEXT
            ]
        except (OSError, ValueError, TypeError) as problem:
            raise UserError(f"{vocabulary.parent} has no tokenizer that can be read: {problem}") from None
        pairs = [line for line in lines if line and not line.startswith("#version")]
        model = {"type": "BPE", "vocab": tokens, "merges": pairs}
        parts = {
            "added_tokens": special,
            "pre_tokenizer": _BYTE_LEVEL,
            "decoder": _BYTE_LEVEL,
            "model": model,
        }
        return cls._from_json(json.dumps({"version": "1.0", **parts}), vocabulary)

    @classmethod
    def _from_json(cls, text: str, path: Path) -> Self:
        import tokenizers

        try:
            definition = tokenizers.Tokenizer.from_str(text).to_str()
        except Exception as problem:  # the library raises no narrower kind
            raise UserError(f"{path} cannot be read as a tokenizer: {problem}") from None
        if not json.loads(definition)["model"].get("byte_level"):
            raise UserError(f"{path} is not a byte-level BPE tokenizer, and only those can be used.")
        return cls(Reading("subwords", "keep"), definition)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.reading, self.definition)

    @cached_property
    def _compiled(self) -> "_Compiled":
        return _compile(self.definition)

    def all_tokens(self) -> list[str]:
        """In the order of the model's own ids."""
        return self._compiled.names

    def special_tokens(self) -> list[str]:
        return self._compiled.special

    def plain_form(self, word: str) -> str:
        return unicodedata.normalize("NFC", word)

    def pieces(self, sentence: str) -> list[str]:
        names = self._compiled.names
        return [names[i] for i in self._encode([sentence])[0]]

    def _encode(self, sentences: list[str]) -> list[list[int]]:
        plain = [
            BLANKS.sub(lambda blank: _plain_blank(blank[0]), self.plain_form(each)) for each in sentences
        ]
        plain = [each.rstrip().encode(errors="replace").decode() for each in plain]
        encode = self._compiled.encoder.encode
        return [encode(each, add_special_tokens=False, encode_special_tokens=True).ids for each in plain]

    def tokenize_all(self, written: WrittenText, chunks: Chunks | None, monitor: Monitor) -> Tokenized:
        opens_document = set(written.document_starts.tolist())
        found = [np.zeros(0, np.int32)]
        for first in range(0, len(written), _BATCH_SENTENCES):
            monitor.progress(first / len(written), "Finding the tokens")
            sentences = [
                written[i] if i in opens_document else _gap_before(written, i) + written[i]
                for i in range(first, min(first + _BATCH_SENTENCES, len(written)))
            ]
            ids = [i for each in self._encode(sentences) for i in (*each, END - FIRST_ID)]
            found.append(np.array(ids, np.int32) + FIRST_ID)
        names, tokens = [*SYMBOLS, *self.all_tokens()], np.concatenate(found)
        is_type = tally(tokens, len(names)) > 0
        is_type[:FIRST_ID] = True
        types = [names[i] for i in np.flatnonzero(is_type).tolist()]
        return Tokenized(types, (np.cumsum(is_type, dtype=np.int32) - 1)[tokens])

    def state(self) -> Record:
        return {"definition": self.definition}

    @classmethod
    def restore(cls, reading: Reading, state: Record) -> Self:
        return cls(reading, str(state["definition"]))


def _plain_blank(blank: str) -> str:
    return "\n" * min(blank.count("\n"), 2) or " "


def _gap_before(written: WrittenText, sentence: int) -> str:
    start = int(written.starts[sentence])
    before = str(written.data.data[max(start - _LONGEST_GAP, 0) : start], "utf-8", "replace")
    return before[len(before.rstrip()) :]


@dataclass(frozen=True)
class _Compiled:
    encoder: "CompiledTokenizer"
    names: list[str]
    special: list[str]


@lru_cache(maxsize=4)
def _compile(definition: str) -> _Compiled:
    """Cached, because a worker is sent the tokenizer anew with each job."""
    import tokenizers

    tokenizer = tokenizers.Tokenizer.from_str(definition)
    tokenizer.padding = tokenizer.truncation = None
    encoder = tokenizer.compile()
    added, tokens = encoder.added_tokens, {i: token for token, i in encoder.get_vocab().items()}
    names: dict[str, None] = {}
    for i in range(max(tokens) + 1):
        token = tokens.get(i, "")
        name = piece_name(token.encode() if i in added else token.translate(_TO_BYTES).encode("latin-1"))
        # A vocabulary needs a name of its own for every id.
        names[name if name and name not in names else f"<token{i}>"] = None
    listed = list(names)
    return _Compiled(encoder, listed, [listed[i] for i, token in added.items() if token.special])
