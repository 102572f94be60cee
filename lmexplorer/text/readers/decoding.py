"""Bytes to text. chardet names the encoding, unless the user does."""

import codecs
import re
from dataclasses import dataclass

from lmexplorer.core.errors import UserError

_FEW_LINES = 500
_NAME_ENCODINGS = ("utf-8", "cp850", "cp866", "cp932", "cp949", "gb18030")
# chardet takes UTF-8 with a damaged byte for an old encoding, but weakly, and mostly for a rare one.
# It names ISO-8859-1 only for bytes that mean nothing in Windows-1252, as some of UTF-8's do.
_WEAK, _WEAK_IF_RARE = 0.25, 0.45
_RARE = re.compile(r"iso-?8859-15?$|mac|ibm|cp(?!932|949|874)", re.IGNORECASE)


class UncertainEncoding(UserError):
    """The file may be damaged UTF-8, or in an old encoding. Only its user can tell."""

    def __init__(self, name: str, guess: str, passage: bytes) -> None:
        super().__init__(name, guess, passage)
        self.name, self.guess, self.passage = name, guess, passage

    def __str__(self) -> str:
        other = f", or --encoding {self.guess} if it is an old file" if self.guess else ""
        return (
            f"{self.name} is not valid UTF-8, and its encoding is in doubt. "
            f"Give --encoding utf-8 to have the bad bytes replaced{other}."
        )


@dataclass(frozen=True)
class Decoded:
    text: str
    """It has no byte-order mark."""
    encoding: str
    confidence: float = 1.0
    replaced: int = 0
    """How many times bad bytes were replaced, as they are when the user names UTF-8."""

    @property
    def is_legacy(self) -> bool:
        return not self.encoding.lower().startswith(("utf", "ascii"))

    def is_in_doubt(self, is_prose: bool) -> bool:
        """chardet's confidence says much of prose. For tables and tags it is low even when it is right."""
        if _RARE.match(self.encoding):
            return self.confidence < _WEAK_IF_RARE
        return is_prose and self.is_legacy and self.confidence < _WEAK

    def notices(self, name: str, is_guess: bool) -> list[str]:
        if self.replaced:
            places = "1 place" if self.replaced == 1 else f"{self.replaced:,} places"
            return [f"{name}: bad bytes were replaced with \ufffd in {places}."]
        if is_guess and self.is_legacy:
            return [f"Text that is not valid UTF-8 was read as {self.encoding}. Check its accents."]
        return []


def decode_file(data: bytes, name: str, encoding: str | None = None) -> Decoded:
    """The text of a user's file, and what there is to tell about it. `name` is for messages."""
    if encoding and _is_utf8(encoding):
        text = _checked(data.decode("utf-8", "replace"), name, encoding)
        return Decoded(text, encoding, replaced=text.count("\ufffd") - data.count("\ufffd".encode()))
    if encoding:
        return Decoded(decode(data, name, encoding), encoding)
    found, confidence = _detect(data, name)
    try:
        text = decode(data, name, found)
    except UserError as error:
        if _is_utf8(found) and isinstance(error.__cause__, UnicodeError):
            raise UncertainEncoding(name, "", telling_passage(data)) from None
        raise
    if data.isascii() and text.isascii() and len(text) == len(data):
        return Decoded(text, "ascii")  # chardet names an old encoding for ASCII that has a form feed
    # For a few lines the confidence is always low, so the guess stands, unless the file says it is UTF-8.
    if len(data) < _FEW_LINES and not data.startswith(codecs.BOM_UTF8):
        confidence = 1.0
    return Decoded(text, found, confidence)


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Bytes to a string with no byte-order mark. A byte that does not fit the encoding is an error."""
    encoding = encoding or _detect(data, name)[0]
    try:
        return _checked(data.decode(encoding), name, encoding)
    except LookupError:
        raise UserError(f"There is no encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise UserError(
            f"{name} is not text in the encoding {encoding} (line {line:,}). Choose another."
        ) from error


def telling_passage(data: bytes) -> bytes:
    """A few words that read differently in different encodings, for the user to judge by."""
    data = data.removeprefix(codecs.BOM_UTF8)
    found = re.search(rb"[\x80-\xff]", data)
    place = found.start() if found else 0
    words = data[max(place - 25, 0) : place + 50].split()
    return b" ".join(words[:-1] or words)


def decode_names(names: list[bytes]) -> list[str]:
    """The names of the files in a zip: UTF-8 from macOS and Linux, and a DOS code page from Windows."""
    import chardet

    # Each folder counts once, and names in ASCII tell nothing.
    parts = dict.fromkeys(part for name in names for part in name.split(b"/") if not part.isascii())
    found = chardet.detect(b" ".join(parts), include_encodings=_NAME_ENCODINGS, no_match_encoding="cp850")
    return [name.decode(found["encoding"] or "cp850", "replace") for name in names]


def _detect(data: bytes, name: str) -> tuple[str, float]:
    import chardet

    # A few lines fit many encodings equally well, so only those in common use are weighed.
    era = chardet.EncodingEra.MODERN_WEB if len(data) < _FEW_LINES else chardet.EncodingEra.ALL
    found = chardet.detect(
        data, encoding_era=era, max_bytes=len(data) + 1, prefer_superset=not data.isascii()
    )
    if found["encoding"] is None:
        raise UserError(f"{name} is a binary file, not text.")
    return found["encoding"], found["confidence"]


def _is_utf8(encoding: str) -> bool:
    try:
        return codecs.lookup(encoding).name.startswith("utf-8")
    except LookupError:
        return False


def _checked(text: str, name: str, encoding: str) -> str:
    # Arrays of small numbers are valid UTF-16, but no text is full of NULs.
    if "\0" in text and text.rstrip("\0").count("\0") > len(text) / 200:
        raise UserError(f"{name} is a binary file, not text in the encoding {encoding}.")
    return text.removeprefix("\ufeff")
