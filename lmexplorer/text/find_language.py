"""Finding the language of a text, with py3langid."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from lmexplorer.text import languages, layout

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_STRETCHES, _STRETCH = 40, 100
_LEAST_CONFIDENCE = 0.4
_NEAREST_LISTED = {"wuu": "zh", "yue": "zh", "nn": "no", "ary": "ar", "arz": "ar", "grc": "el", "hbo": "he"}
# Common in English, and no words of its neighbours.
_ENGLISH = frozenset("the and that with you this have are they not what from she his it would".split())  # noqa: SIM905
_ENGLISH_SHARE = 0.08
_FEW_CHARACTERS = 30
_OWN_SCRIPTS = {
    "CJK": "zh", "HIRAGANA": "ja", "KATAKANA": "ja", "HANGUL": "ko", "THAI": "th", "LAO": "lo", "KHMER": "km",
    "MYANMAR": "my", "GREEK": "el", "HEBREW": "he", "ARMENIAN": "hy", "GEORGIAN": "ka", "TAMIL": "ta",
    "TELUGU": "te", "KANNADA": "kn", "MALAYALAM": "ml", "GUJARATI": "gu", "GURMUKHI": "pa", "SINHALA": "si",
}  # fmt: skip
"""Scripts in which just one of the listed languages is written, as Unicode names their letters."""
_SCRIPT_SHARE, _KANA_SHARE = 0.9, 0.1
_WORD = re.compile(r"[^\W\d_]+")
_SPACED_SHARE = {"zh": 0.25, "ja": 0.25}
_SPACED_SHARE_OF_ALPHABETS = 0.1
"""Text is segmented if more than this share of its characters have a space, and then a word, after them."""


def find_language(texts: Sequence[str]) -> str:
    """One of `languages.NAMES`, for all the texts together."""
    sample = _sample(texts)
    # The library's model takes longer to load than a book does to read, so it is spared where it can be.
    words = _WORD.findall(sample.lower())
    if sum(map(_ENGLISH.__contains__, words)) > _ENGLISH_SHARE * len(words) and _is_latin(words):
        return "en"
    if sample.isascii() and (len(sample) < _FEW_CHARACTERS or not re.search("[.']", sample)):
        return languages.OTHER  # too little to tell by, or nothing that languages read differently
    by_script = _by_script("".join(words))
    found, confidence = (by_script, 1.0) if by_script else _identifier().classify(sample)
    found = _NEAREST_LISTED.get(found, found)
    if found in languages.UNSPACED:
        return languages.segmented(found) if _has_word_breaks(sample, found) else found
    return found if found in languages.NAMES and confidence >= _LEAST_CONFIDENCE else languages.OTHER


def _sample(texts: Sequence[str]) -> str:
    """Short stretches from all over the texts, so that a preface or a licence does not decide."""
    stops = np.cumsum(np.fromiter(map(len, texts), np.int64))
    if not len(texts) or stops[-1] <= _STRETCHES * _STRETCH:
        return "\n".join(texts)
    stretches = []
    for place in np.linspace(0, stops[-1], _STRETCHES, endpoint=False, dtype=np.int64).tolist():
        number = int(np.searchsorted(stops, place, side="right"))
        middle = place - int(stops[number]) + len(texts[number])
        stretches.append(texts[number][max(middle - _STRETCH // 2, 0) : middle + _STRETCH // 2])
    return "\n".join(stretches)


def _is_latin(words: list[str]) -> bool:
    """A clause of Chinese is one run of letters, so a few English words could outnumber a page of it."""
    return 2 * sum(len(word) for word in words if word.isascii()) > sum(map(len, words))


def _by_script(letters: str) -> str | None:
    """The language, if nearly all the letters are of a script of its own."""
    counts = Counter(_OWN_SCRIPTS.get(unicodedata.name(each, "").partition(" ")[0]) for each in letters)
    if counts["ja"] > _KANA_SHARE * len(letters):
        counts["ja"] += counts.pop("zh", 0)  # Japanese has Chinese characters too
    return next((code for code, count in counts.items() if count > _SCRIPT_SHARE * len(letters)), None)


def _has_word_breaks(sample: str, language: str) -> bool:
    """Whether spaces stand between words, and not just between phrases."""
    shape = "".join(" " if each in " \u3000" else "x" if layout.unspaced(each) else "." for each in sample)
    breaks = len(re.findall("x {1,2}(?=x)", shape))
    return breaks > _SPACED_SHARE.get(language, _SPACED_SHARE_OF_ALPHABETS) * shape.count("x")


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
