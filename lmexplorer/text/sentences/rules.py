"""Where a sentence ends. Whole corpora and typed text follow these same rules.

sentencex knows each language's stops and abbreviations. It is asked about one gap between words at a time,
because given a paragraph it ends no sentence inside a quotation. docs/corpora.md lists where it is overruled.
"""

import re
import unicodedata
from functools import cache
from string import ascii_lowercase

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.libraries import WHEN_MISSING
from lmexplorer.text import languages
from lmexplorer.text.layout import INVISIBLE

_CLOSERS = "\"'”’»)]_*」』）】》"
_ANY_CLOSERS = _CLOSERS + "“‘«‹›"
"""With those that close a quotation in German and open one in Chinese."""
_FULL_STOPS = "।॥。！？؟۔።｡"
"""Those that need no space after them."""
_NEVER_FIRST = frozenset(".,;:!?)]»›”」』）" + _FULL_STOPS)
_EMOTICONS = frozenset((":)", ":-)", ";)", ";-)", ":(", ":-(", ":D", ":P", "=)"))
_FRENCH_CLOSERS = ("»", "›")
_SPACE_IN_QUOTATION = re.compile("[\xa0\u202f\u2009](?=[»›])")
_UNUSUAL_SPACES = "\xa0\u2002\u2003\u2009\u202f\u3000"
"""Word and web pages leave these after a stop. They do not part chunks."""
_UNSEEN = _UNUSUAL_SPACES + "\u200b" + INVISIBLE
_UNUSUAL_GAP = rf"[.!?…][{re.escape(_CLOSERS)}]{{0,3}}([{_UNUSUAL_SPACES}]++)(?=([^\s\x00-\x1f]{{1,30}}))"
_ANY_SPACE = re.compile(r"\s")
_LAST_WORD = re.compile(r"[\w.\u0900-\u0dff]+")  # \w has no vowel signs

# sentencex knows "me." for Maine and "ill." for Illinois, which in small letters they are not.
_VOWELS = frozenset("aeiouy")
_LONGEST_ABBREVIATION = len("Messrs")
_SHORTENED = frozenset(("etc", "viz", "prof", "vol", "fig", "approx", "al"))
_TAKEN_FOR_ABBREVIATIONS = {
    "de": ("mag.",),
    "es": ("no.", "mar."),
    "fr": ("art.", "vol.", "sec."),
    "it": ("me.", "te.", "no.", "re.", "mai.", "via."),
}
# German nouns have capitals, so only the word before tells "im 19. Jahrhundert" from "Er war 19. Dann".
_BEFORE_GERMAN_ORDINAL = (
    r"\W*(?:d(?:e[mnrs]|ie|as)|[ai]m|beim|vom|zu[mr]|ins|(?:[dms]?ein|ihr|unser|jed|dies)(?:e[mnrs]?)?|\d+\.)"
)

# How surely a chunk ends a sentence, and how well the next one begins one. See `ends_sentence`.
NO, WEAK, STRONG, DEPENDS = 0, 1, 2, -1
ENOUGH = 3

# Patterns that are slow to compile and seldom needed are left as strings.
_INNER_END = (
    rf"[{_FULL_STOPS}][{re.escape(_CLOSERS)}]{{0,3}}(?=[^\x00-\x20{_FULL_STOPS}{re.escape(_CLOSERS)}])"
    r"(?!(?<=[」』）])(?:と(?!ころ|ても|にかく)|って|など|[をの]))"  # a particle that takes up a quotation
)
_CAPITAL = re.compile(r"[^\W\d_a-z][^.]")
_LETTERS = r"(?:[^\W\d_]|['’\u0300-\u036f])"
_WORD_BEFORE = rf"[\x00-\x20\"“(-]({_LETTERS}{{2,}}+[.!?])\Z"
_WORD_AFTER = re.compile(rf"{_LETTERS}++(?![\w@(/]|\.[a-z])")
_LONGEST_WORD = 30
_SYMBOL = re.compile("</?s>")
# It looks behind only after the "<": a pattern that starts with a literal is searched far more quickly.
_SYMBOL_ALONE = re.compile(r"<(?<![^\s\x00-\x1f\ufeff]<)/?s>(?![^\s\x00-\x1f\ufeff])")


def without_symbols(string: str, pretokenised: bool) -> str:
    """The string with a line break for each literal <s> and </s>, padded so that nothing else moves."""
    if ">" not in string:
        return string
    symbol = _SYMBOL_ALONE if pretokenised else _SYMBOL
    return symbol.sub(lambda match: "\n".ljust(len(match[0])), string)


class SentenceRules:
    """The rules of one language. A chunk is a run of characters between spaces."""

    def __init__(self, language: str) -> None:
        self.language = "en" if language == languages.OTHER else languages.unsegmented(language)
        self._is_stop = cache(self._ask_if_stop)
        self.never_last = frozenset(ascii_lowercase + ",-" + (";:" if self.language == "en" else ""))
        """A chunk that ends in one of these needs no closer look, and most do."""

    def ends_sentence(self, before: str, chunk: str, following: str) -> bool:
        """Whether a sentence ends after `chunk`: not in "Mr. Smith" or '"Oh!" said she'.

        `before` is empty at the start of a line.
        """
        chunk = chunk.rstrip(_UNSEEN) or chunk
        strength = self.ending(chunk)
        if strength != DEPENDS:
            return strength + self.beginning(following) >= ENOUGH
        if chunk in _FRENCH_CLOSERS:
            return self.ending(before + chunk) + self.beginning(following) >= ENOUGH
        if self.language == "en":
            return self._splits(chunk, following)
        if self.beginning(following) < STRONG or self._is_ordinal(before, chunk):
            return False
        if chunk in _TAKEN_FOR_ABBREVIATIONS.get(self.language, ()):
            return not following[0].isdigit()
        # sentencex would take an opening quotation mark for a closing one.
        return self._splits(chunk, following.lstrip(_ANY_CLOSERS + "„‚") or "Smith")

    def looks_back(self, chunk: str) -> bool:
        """Whether the chunk before this one can make a difference to `ends_sentence`."""
        return chunk[0].isdigit() or chunk.rstrip(_UNSEEN) in _FRENCH_CLOSERS

    def ending(self, chunk: str) -> int:
        """How surely a chunk ends a sentence, or `DEPENDS` if that takes the very words around it."""
        if chunk[-1] in self.never_last:
            return NO
        if not chunk.isascii():
            chunk = chunk.rstrip(_UNSEEN) or chunk
            if chunk in _FRENCH_CLOSERS:
                return DEPENDS
            chunk = unicodedata.normalize("NFC", _SPACE_IN_QUOTATION.sub("", chunk))
        if chunk[-1] == "." and self.language == "en" and _is_english_word(chunk[:-1]):
            return STRONG
        if chunk in _EMOTICONS:
            return WEAK
        if not (bare := chunk.rstrip(_ANY_CLOSERS)):
            return NO
        stop, closed = bare[-1], len(bare) < len(chunk)
        if stop in _FULL_STOPS:
            return STRONG
        if stop in "!…" or bare.endswith(".."):
            return WEAK
        if stop not in ".?" and not self._is_stop(stop):
            return NO
        if closed:
            return WEAK
        return self._full_stop(chunk) if stop == "." else STRONG

    def beginning(self, chunk: str) -> int:
        """How well a sentence could begin with this chunk."""
        if chunk[0] in _NEVER_FIRST:
            # These marks close a quotation in French or English, and open one in German or Swedish.
            return STRONG if chunk[0] in "»›”" and chunk[1:2].isalnum() else NO
        return WEAK if chunk[0].islower() else STRONG

    def inner_ends(self, string: str) -> list[int]:
        """Where sentences end within a chunk: in Chinese, at a no-break space, or as in "cold.The"."""
        stops = (place for place in _after_tight_stops(string) if _CAPITAL.match(string, place))
        ends = [place for place in stops if self._lacks_space(string, place)]
        if not string.isascii() and any(stop in string for stop in _FULL_STOPS):
            ends += [match.end() for match in re.finditer(_INNER_END, string)]
        if not string.isascii() and any(space in string for space in _UNUSUAL_SPACES):
            ends += [gap.end() for gap in re.finditer(_UNUSUAL_GAP, string) if self._ends_at(gap)]
        return sorted(ends)

    def _ends_at(self, gap: re.Match[str]) -> bool:
        stop = gap.start(1)
        word = re.split(r"[\s\x00-\x1f]", gap.string[max(stop - _LONGEST_WORD, 0) : stop])[-1]
        return self.ends_sentence("", word, gap[2])

    def _full_stop(self, chunk: str) -> int:
        if self.language != "en":
            # For most languages sentencex knows neither initials nor ordinal numbers.
            word = _last_word(chunk)[:-1].rpartition(".")[2]
            if len(word) == 1 and word.isupper():
                return NO
            if word.isdigit() or (len(word) == 1 and word.islower()):
                return DEPENDS
        start = f"so {_last_word(chunk)} "
        return STRONG if self._ends_after(start, "Smith") and self._ends_after(start, "smith") else DEPENDS

    def _is_ordinal(self, before: str, chunk: str) -> bool:
        if not chunk[:-1].isdigit() or len(chunk) > len("999."):
            return False
        if self.language == "de" and re.fullmatch(_BEFORE_GERMAN_ORDINAL, before, re.IGNORECASE):
            return True
        return not before or self.ending(before) in (WEAK, STRONG)  # a number alone is no sentence

    def _lacks_space(self, string: str, place: int) -> bool:
        """Whether a stop stands between two plain words, and not in an address, a file's name or code."""
        word = re.search(_WORD_BEFORE, " " + string[max(place - _LONGEST_WORD, 0) : place])
        following = _WORD_AFTER.match(string, place)
        if not word or not following or word[1].isupper():
            return False
        begins = following[0].partition("'")[0].partition("’")[0]
        is_word = begins.istitle() and (len(following[0]) > 1 or begins == "I")
        return is_word and self.ends_sentence("", word[1], following[0])

    def _ask_if_stop(self, mark: str) -> bool:
        """Such as the Armenian full stop, or the semicolon that is the question mark of Greek."""
        return unicodedata.category(mark) == "Po" and self._ends_after(f"so that{mark} ", "Smith")

    def _splits(self, chunk: str, following: str) -> bool:
        # Only the last word matters. A quotation mark before it would make sentencex wait for its partner.
        return self._ends_after(f"so {_last_word(chunk)} ", following)

    def _ends_after(self, start: str, following: str) -> bool:
        try:
            import sentencex
        except ImportError as error:
            raise UserError(WHEN_MISSING["sentencex"]) from error

        after = following[:_LONGEST_WORD]
        if not after.isascii():
            # sentencex fails on half an emoji, which can be pasted, and on a no-break space after "I".
            after = _ANY_SPACE.sub(" ", unicodedata.normalize("NFC", after.encode(errors="replace").decode()))
        return start in sentencex.segment(self.language, f"{start}{after} so")[:1]


@cache
def rules_of(language: str) -> SentenceRules:
    return SentenceRules(language)


def _after_tight_stops(string: str) -> list[int]:
    """The places after ".", "!" or "?" where a letter may follow at once. A pattern takes far longer."""
    codes = np.frombuffer(string.encode("utf-32-le", "surrogatepass"), np.uint32)
    before, after = codes[:-1], codes[1:]
    is_stop = (before == ord(".")) | (before == ord("!")) | (before == ord("?"))
    places = np.flatnonzero(is_stop & (after >= ord("A"))) + 1
    following = codes[places]
    found: list[int] = places[(following != ord("”")) & (following != ord("’"))].tolist()
    return found


def _is_english_word(word: str) -> bool:
    """Whether it is surely no abbreviation."""
    small_or_long = word.islower() or len(word) > _LONGEST_ABBREVIATION
    return small_or_long and word.isalpha() and not _VOWELS.isdisjoint(word) and word not in _SHORTENED


def _last_word(chunk: str) -> str:
    return str(_LAST_WORD.findall(unicodedata.normalize("NFC", chunk[-_LONGEST_WORD:]))[-1])
