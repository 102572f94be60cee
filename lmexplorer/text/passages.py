"""Checksums by which a text is recognised, whatever its capitals, punctuation, spaces and line breaks.

There is one for each sentence, and one for each of many overlapping passages that run across sentences.
"""

import re
import string
import unicodedata
from collections.abc import Iterable, Iterator
from weakref import WeakKeyDictionary

import numpy as np
from xxhash import xxh3_64_intdigest

from lmexplorer.core.arrays import Ints
from lmexplorer.text.splits import Part, are_among

_PASSAGE_BYTES = 96
"""About twenty words, which do not recur by chance or by habit."""
_PASSAGE_SPACING = 32
"""The mean distance between their starts. It divides 256."""
_SHORT_SENTENCE_BYTES = 40
"""A shorter one, such as "Thank you!", is in many texts, so its punctuation has to agree too."""
_SAMPLED_PLACES = 256
_BYTES_AT_A_PLACE = 400
"""Enough to hold a passage nearly always."""
_SMALL_LETTERS = bytes(range(256)).lower()
_ASCII_IGNORED = (string.punctuation + string.whitespace).encode()
_OTHER_IGNORED = re.compile(r"\W+")
_Sentence = tuple[bytes, bytes]
"""As it was written, and as its small letters and digits alone."""
_checksums: WeakKeyDictionary[Part, tuple[Ints, Ints]] = WeakKeyDictionary()
"""Kept, since many texts are looked for in one training text."""


def sample_checksums(part: Part) -> tuple[int, ...]:
    """From places all over a text: the longest sentence of each stretch, and a passage that starts there."""
    if not len(part):
        return ()
    written, numbers = part.text.written, part.numbers
    sizes = (written.stops - written.starts)[numbers]
    places = min(_SAMPLED_PLACES, len(numbers))
    checksums = set()
    for stretch in np.array_split(np.arange(len(numbers)), places):
        first = int(numbers[stretch[sizes[stretch].argmax()]])
        sentences = _sentences_from(part, first)
        checksums.add(_sentence_checksum(sentences[0]))
        letters = b"".join(letters for _, letters in sentences)
        # A text of a few very long lines gives several passages from each.
        starts, wanted = _passage_starts(letters), _SAMPLED_PLACES // places
        checksums.update(_passage_checksums(letters, starts[:: len(starts) // wanted + 1]))
    return tuple(sorted(checksums))


def found_in(checksums: Iterable[int], part: Part, short_sentences: bool = True) -> frozenset[int]:
    """Those of the checksums that belong to a sentence or a passage of a text."""
    wanted = np.fromiter(checksums, np.uint64)
    if not len(wanted):
        return frozenset()
    if part not in _checksums:
        _checksums[part] = _sorted_checksums(part)
    of_long, of_short = _checksums[part]
    is_found = are_among(wanted, of_long)
    if short_sentences:
        is_found |= are_among(wanted, of_short)
    return frozenset(wanted[is_found].tolist())


def _sorted_checksums(part: Part) -> tuple[Ints, Ints]:
    """Those of its passages and long sentences, and those of its short sentences."""
    sentences = _sentences(part)
    of_sentences = np.fromiter(map(_sentence_checksum, sentences), np.uint64)
    is_short = np.array([len(letters) < _SHORT_SENTENCE_BYTES for _, letters in sentences], bool)
    of_long = np.concatenate([of_sentences[~is_short], np.fromiter(_all_passages(sentences), np.uint64)])
    return np.sort(of_long), np.sort(of_sentences[is_short])


def share_found_in(part: Part, other: Part) -> float:
    """How much of a text is also in another: by sentences or by passages, whichever finds more."""
    sentences = _sentences(part)
    of_sentences, of_passages = list(map(_sentence_checksum, sentences)), list(_all_passages(sentences))
    found = found_in(of_sentences + of_passages, other)
    sizes = [len(letters) for _, letters in sentences]
    repeated = sum(size for size, checksum in zip(sizes, of_sentences, strict=True) if checksum in found)
    passages_found = sum(checksum in found for checksum in of_passages)
    return max(repeated / max(sum(sizes), 1), passages_found / max(len(of_passages), 1))


def _with_letters(sentence: bytes) -> _Sentence:
    letters = sentence.translate(_SMALL_LETTERS, _ASCII_IGNORED)
    if not letters.isascii():
        letters = _OTHER_IGNORED.sub("", _folded(letters)).encode()
    return sentence, letters


def _folded(data: bytes) -> str:
    """In small letters, with accents composed. `bytes.lower` knows only ASCII."""
    return unicodedata.normalize("NFC", data.decode(errors="replace")).casefold()


def _sentence_checksum(sentence: _Sentence) -> int:
    written, letters = sentence
    if len(letters) < _SHORT_SENTENCE_BYTES:
        small = written.lower() if written.isascii() else _folded(written).encode()
        return xxh3_64_intdigest(b"".join(small.split()))
    return xxh3_64_intdigest(letters)


def _sentences(part: Part) -> list[_Sentence]:
    written = part.written
    data, bounds = written.data.data, zip(written.starts.tolist(), written.stops.tolist(), strict=True)
    return [_with_letters(data[start:stop].tobytes()) for start, stop in bounds]


def _sentences_from(part: Part, first: int) -> list[_Sentence]:
    """They stop at a gap in the part, so that their passages are also in any larger part."""
    written, size = part.text.written, 0
    sentences = []
    for number in range(first, len(written)):
        if size >= _BYTES_AT_A_PLACE or not part.chosen[number]:
            break
        sentences.append(
            _with_letters(written.data[written.starts[number] : written.stops[number]].tobytes())
        )
        size += len(sentences[-1][1])
    return sentences


def _passage_starts(letters: bytes) -> list[int]:
    """The first three letters decide, so two copies agree on the starts wherever each copy begins."""
    codes = np.frombuffer(letters, np.uint8)[: max(len(letters) - _PASSAGE_BYTES + 3, 0)]
    mixed = codes[:-2] * np.uint8(5) + codes[1:-1] * np.uint8(11) + codes[2:]
    return list(np.flatnonzero(mixed % _PASSAGE_SPACING == 0).tolist())


def _passage_checksums(letters: bytes, starts: list[int]) -> Iterator[int]:
    return (xxh3_64_intdigest(letters[start : start + _PASSAGE_BYTES]) for start in starts)


def _all_passages(sentences: list[_Sentence]) -> Iterator[int]:
    letters = b"".join(letters for _, letters in sentences)
    return _passage_checksums(letters, _passage_starts(letters))
