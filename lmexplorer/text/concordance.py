"""Where a phrase occurs in a text, and its lines and passages as they were written."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.splits import Part
from lmexplorer.text.text import END, START, SYMBOLS, Text, look_up, quote, sentence_bounds

LineOrder = Literal["text", "left", "right", "match"]
_SORTED_WORDS = 3
_PASSAGE_SENTENCES = 2
_PASSAGE_CHARACTERS = 400


@dataclass(frozen=True)
class Place:
    """Some characters of a sentence. As the key of a line, a click shows the passage around them."""

    text: Text
    sentence: int
    start: int
    stop: int

    def passage(self) -> tuple[str, str, str]:
        """What stands before them in their document, the characters themselves, and what follows."""
        written = self.text.written
        document = written.document_of(self.sentence)
        bounds = np.r_[written.document_starts, len(written)][document : document + 2]
        first = max(self.sentence - _PASSAGE_SENTENCES, bounds[0])
        last = min(self.sentence + _PASSAGE_SENTENCES, bounds[1] - 1)
        earlier = written.data[written.starts[first] : written.starts[self.sentence]]
        later = written.data[written.stops[self.sentence] : written.stops[last]]
        string = written[self.sentence]
        before = earlier.tobytes().decode(errors="replace") + string[: self.start]
        after = string[self.stop :] + later.tobytes().decode(errors="replace")
        if len(before) > _PASSAGE_CHARACTERS:
            before = re.sub(r"^\S{0,20}", "…", before[-_PASSAGE_CHARACTERS:], count=1)
        if len(after) > _PASSAGE_CHARACTERS:
            after = re.sub(r"\S{0,20}\Z", "…", after[:_PASSAGE_CHARACTERS], count=1)
        before, own, after = (re.sub(r"\s+", " ", s) for s in (before, string[self.start : self.stop], after))
        return before, own, after

    def describe(self) -> str:
        written = self.text.written
        document = written.document_of(self.sentence)
        number = self.sentence - int(written.document_starts[document]) + 1
        return f"{written.names[document] or 'The text'}, sentence {number:,}"


class ConcordanceLine(NamedTuple):
    """An occurrence within its sentence, as it was written. Symbols show only in `match`."""

    left: str
    match: str
    right: str
    document: str
    place: Place


@dataclass(frozen=True, eq=False)
class Matches:
    """The occurrences of a phrase in a text."""

    text: Text
    places: Ints
    """Where each begins in `text.tokens`."""
    length: int
    """In tokens, with `</s>` but without `<s>`."""
    opens: bool = False
    """Whether the phrase begins with `<s>`."""

    def __len__(self) -> int:
        return len(self.places)

    def only(self, rows: Bools | Ints | slice) -> Self:
        return replace(self, places=self.places[rows])

    def neighbours(self, side: Literal["left", "right"], reach: int) -> Iterator[tuple[Ints, Bools]]:
        """The positions one, two and more tokens from each match, and whether they are in its sentence."""
        tokens, step = self.text.tokens, -1 if side == "left" else 1
        if side == "left":
            positions, inside = self.places, np.ones(len(self), bool)
        else:
            positions = self.places + self.length - 1
            inside = (tokens[positions] != END) | (self.length == 0)
        for _ in range(reach):
            # The text ends with `END`, so going round either end of it also leaves the sentence.
            positions = (positions + step) % len(tokens)
            inside = inside & (tokens[positions] != END)
            yield positions, inside

    def near(self, accepted: Bools, left: int, right: int) -> Self:
        """Those with one of the accepted types so many tokens to the left or right."""
        kept = np.zeros(len(self), bool)
        for positions, inside in (*self.neighbours("left", left), *self.neighbours("right", right)):
            kept |= inside & accepted[self.text.tokens[positions]]
        return self.only(kept)

    def sorted_by(self, order: LineOrder) -> Self:
        """Alphabetically by three words: those on one side, the nearest first, or the match and onwards."""
        if order == "text":
            return self
        if order == "match":
            around = replace(self, length=0).neighbours("right", _SORTED_WORDS)
        else:
            around = self.neighbours(order, _SORTED_WORDS)
        words = np.array([np.where(inside, self.text.tokens[at], END) for at, inside in around])
        types = self.text.types
        used = np.flatnonzero(np.bincount(words.ravel())).tolist()
        used.sort(key=lambda i: "" if i == END else types[i].casefold())
        ranks = np.zeros(len(types), np.int64)
        ranks[used] = np.arange(len(used))
        keys = np.zeros(len(self), np.int64)
        for column in words:
            keys = keys * len(used) + ranks[column]
        return self.only(np.argsort(keys, kind="stable"))

    def lines(self, width: int = 12) -> list[ConcordanceLine]:
        """With about `width` words on each side."""
        text = self.text
        width *= text.tokenizer.tokens_per_word
        sentences = np.searchsorted(text.sentence_starts, self.places, side="right") - 1
        firsts = self.places - text.sentence_starts[sentences]
        lines: dict[int, ConcordanceLine] = {}
        latest = -1
        # In the order of the text, so that each sentence is cut up only once.
        for row in np.argsort(self.places).tolist():
            sentence, first = int(sentences[row]), int(firsts[row])
            if sentence != latest:
                latest, string, spans = sentence, text.written[sentence], text.spans(sentence)
                document = text.written.names[text.written.document_of(sentence)]
            stop = first + self.length
            left = quote(string, spans[max(first - width, 0) : first])
            right = quote(string, spans[stop : stop + width])
            own = spans[first:stop]
            match = [quote(string, own)]
            if self.opens:
                match.insert(0, SYMBOLS[START])
            if stop > len(spans):
                match.append(SYMBOLS[END])
            place = Place(text, sentence, *((own[0].start, own[-1].stop) if own else (0, len(string))))
            lines[row] = ConcordanceLine(left, " ".join(filter(None, match)), right, document, place)
        return [lines[row] for row in range(len(self))]


def occurrences(ids: Ints, ngram: Sequence[int] | Ints) -> Ints:
    """Where an n-gram begins in a text. `START` may open it, and stands before each sentence."""
    wanted = list(ngram)
    opens = bool(wanted) and wanted[0] == START
    while wanted and wanted[0] == START:
        del wanted[0]
    if opens:
        places = sentence_bounds(ids)[:-1]
    else:
        places = np.flatnonzero(ids == wanted[0]) if wanted else np.arange(len(ids))
    places = places[: np.searchsorted(places, len(ids) - len(wanted), side="right")]
    for offset in range(0 if opens else 1, len(wanted)):
        places = places[ids[places + offset] == wanted[offset]]
    return places


def ngram_matches(corpus: Corpus, ngram: Sequence[int] | Ints, part: str = "train") -> Matches:
    """The occurrences of an n-gram of the vocabulary's ids, which are what a model counted."""
    source, length = corpus.parts[part], sum(1 for token in ngram if token != START)
    places = source.in_text(occurrences(corpus.ids(part), ngram))
    return Matches(source.text, places, length, opens=length < len(ngram))


def find_matches(part: Part, pattern: Sequence[Bools], opens: bool = False) -> Matches:
    """`pattern` has, for each token of a phrase, which of the text's `types` may stand there."""
    text, tokens = part.text, part.text.tokens
    if opens:
        places = text.sentence_starts[:-1]
    elif np.count_nonzero(pattern[0]) == 1:
        places = np.flatnonzero(tokens == int(pattern[0].argmax()))
    else:
        places = np.flatnonzero(look_up(pattern[0], tokens))
    places = places[: np.searchsorted(places, len(tokens) - len(pattern), side="right")]
    for offset in range(0 if opens else 1, len(pattern)):
        places = places[pattern[offset][tokens[places + offset]]]
    if not part.chosen.all():
        places = places[part.chosen[np.searchsorted(text.sentence_starts, places, side="right") - 1]]
    return Matches(text, places, len(pattern), opens)
