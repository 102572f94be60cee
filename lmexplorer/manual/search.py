"""Finding things by the words that a user types: in any order, unfinished, or slightly misspelt."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

T = TypeVar("T")

_STOP_WORD = re.compile(
    "a|an|and|are|as|at|be|by|can|do|does|for|from|how|i|in|is|it|me|my|of|on|or|that|the|this|to|what|"
    "where|which|with|you|your"
)
_ENDINGS = re.compile(r"(?<=\w{3})(ies|ied|ing|ed|es|(?<!s)s|e|y)$")
_ASKS_FOR_MEANING = re.compile(r"^\s*(what('s| is| are)|define|definition of|meaning of)\b", re.IGNORECASE)
_MOST_QUERY_WORDS = 12
_LEAST_SHARE = 0.12  # of the best match's score
# What a word is worth by where it stands,
_IN_TITLE, _IN_SEARCH_WORDS, _IN_TEXT = 1.0, 0.8, 0.25
# and by how it was matched.
_BEGUN, _MISSPELT = 0.75, 0.6


@dataclass(frozen=True)
class Searchable(Generic[T]):
    target: T
    kind: str
    """Such as "Page" or "Term"."""
    title: str
    summary: str = ""
    search_words: tuple[str, ...] = ()
    text: str = ""
    weight: float = 1.0
    """Which comes first, of two that match equally well."""
    is_definition: bool = False


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    """Enough to make one word of "score", "scores" and "scoring", and of -ise and -ize."""
    if not word.isascii():
        letters = unicodedata.normalize("NFD", word)
        word = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return _ENDINGS.sub("", word.replace("iz", "is"))


def _stems(text: str) -> list[str]:
    words = re.findall(r"</?s>|[^\W_]+", text.casefold())
    return [_stem(word) for word in words if not _STOP_WORD.fullmatch(word)] or words


class SearchIndex(Generic[T]):
    def __init__(self, items: Iterable[Searchable[T]] = ()) -> None:
        self._items: list[Searchable[T]] = []
        self._places: dict[str, dict[int, float]] = defaultdict(dict)
        """For each stem, what it is worth in each item that has it."""
        self._names: list[list[tuple[frozenset[str], float]]] = []
        """For each item, the stems of its title and of each search phrase, with their worth."""
        self.add(items)

    def add(self, items: Iterable[Searchable[T]]) -> None:
        for number, item in enumerate(items, len(self._items)):
            self._items.append(item)
            self._names.append([])
            for stem in _stems(f"{item.summary} {item.text}"):
                self._places[stem][number] = _IN_TEXT
            names = [(each, _IN_SEARCH_WORDS) for each in item.search_words] + [(item.title, _IN_TITLE)]
            for name, worth in names:
                stems = _stems(name)
                # "N-gram" is also typed as "ngram".
                for form in (stems, _stems(name.replace("-", ""))):
                    self._names[number].append((frozenset(form), worth))
                    for stem in form:
                        self._places[stem][number] = worth

    def find(self, query: str, most: int = 10) -> list[Searchable[T]]:
        """The best matches, best first."""
        query, meaning_wanted = _ASKS_FOR_MEANING.subn("", query)
        words = list(dict.fromkeys(_stems(query)))[:_MOST_QUERY_WORDS]
        readings = [self._readings(word) for word in words]
        scores: dict[int, float] = defaultdict(float)
        covered: dict[int, float] = defaultdict(float)
        total = 0.0
        for reading in readings:
            worths = self._worths(reading)
            # A rare word says more about what is wanted.
            rarity = math.log(2 + len(self._items) / (len(worths) or len(self._items) or 1))
            total += rarity
            for number, worth in worths.items():
                scores[number] += rarity * worth
                covered[number] += rarity
        for number in scores:
            matched = scores[number] / total * covered[number] / total
            scores[number] = (matched + self._name_bonus(number, readings)) * self._items[number].weight
            if meaning_wanted and self._items[number].is_definition:
                scores[number] *= 2
        ranked = sorted(scores, key=lambda number: -scores[number])[:most]
        return [self._items[number] for number in ranked if scores[number] > scores[ranked[0]] * _LEAST_SHARE]

    def _readings(self, word: str) -> dict[str, float]:
        """The stems that a typed word may stand for, each with a share of trust."""
        found = {stem: _BEGUN for stem in self._places if stem.startswith(word)}
        if word in found:
            return found | {word: 1.0}
        if not found:  # a word may be typed past its stem, as in "smoothi"
            stems = (_stem(word + ending) for ending in ("ng", "g", "d", "s", "es", "ed"))
            found = {stem: _BEGUN for stem in stems if stem in self._places}
        if found or len(word) < 3:
            return found
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        slips = 1 if len(word) < 7 else 2
        near = process.extract(word, list(self._places), scorer=OSA.distance, score_cutoff=slips)
        return {stem: _MISSPELT / distance for stem, distance, _ in near}

    def _worths(self, reading: dict[str, float]) -> dict[int, float]:
        worths: dict[int, float] = {}
        for stem, trust in reading.items():
            for number, worth in self._places[stem].items():
                worths[number] = max(worths.get(number, 0), trust * worth)
        return worths

    def _name_bonus(self, number: int, readings: list[dict[str, float]]) -> float:
        """For a title or a search phrase that was typed whole, by how much of the query it is."""
        bonus = 0.0
        for stems, worth in self._names[number]:
            trusts = [max(reading.get(stem, 0) for reading in readings) for stem in stems]
            if all(trusts):
                bonus = max(bonus, worth * sum(trusts) / max(len(readings), len(stems)))
        return bonus
