"""The text before the cursor as tokens, kept up to date without reading it all again."""

from typing import NamedTuple

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.text.layout import shared_length
from lmexplorer.text.sentences.rules import rules_of
from lmexplorer.text.text import END, SYMBOLS
from lmexplorer.text.tokenizers import word_tokenizer
from lmexplorer.text.tokenizers.base import Span
from lmexplorer.text.typed import typed_spans
from lmexplorer.text.vocabulary import Vocabulary

_CONTEXT_CHARACTERS, _FEWEST_CHARACTERS = 240, 80
"""After a jump or a paste, this many characters are read; and again when fewer than this are left."""
_MOST_REREAD = 24  # tokens


class TokenChange(NamedTuple):
    """The finished tokens that an edit took away, and those that it added, with their capitals."""

    removed: list[Span]
    added: list[Span]


def lead_in(text: str, position: int) -> int:
    """Where to start reading so as to have enough context for `position`."""
    start = max(position - _CONTEXT_CHARACTERS, 0)
    if start == 0:
        return 0
    return max(text.find(" ", start, position - _FEWEST_CHARACTERS) + 1, start)


class TypedContext:
    """The finished tokens, and the word that is being typed.

    Reading goes on from one fixed place for as long as it can, so a recurrent model need not start again.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        # Whole words are suggested, even when the model works in characters.
        self.tokenizer = word_tokenizer(vocabulary.tokenizer)
        self.text = ""
        self.spans: list[Span] = []
        self.ids: Ints = np.zeros(0, np.int32)
        self.prefix = ""
        """The unfinished word as a token. It is typed as `text[start:]`."""
        self.start = self.anchor = 0

    def move(self, text: str) -> TokenChange:
        """Make `text` the text before the cursor."""
        same = shared_length(self.text, text)
        jumped = len(text) - same > _CONTEXT_CHARACTERS or (
            self.anchor > 0 and same < self.anchor + _FEWEST_CHARACTERS
        )
        kept = 0 if jumped else self._settled(same)
        if jumped:
            self.anchor, self.spans = lead_in(text, len(text)), []
        cut = self.spans[kept].start if kept else self.anchor
        fresh = [Span(cut + a, cut + b, token) for a, b, token in typed_spans(text[cut:], self.tokenizer)]
        unfinished = len(fresh) - self._unfinished(text, fresh)
        self.prefix = "".join(span.token for span in fresh[unfinished:])
        self.start = fresh[unfinished].start if self.prefix else len(text)
        old = self._as_typed(kept)
        self.text, self.spans[kept:] = text, fresh[:unfinished]
        self.ids = np.concatenate([self.ids[:kept], self.vocabulary.ids(s.token for s in self.spans[kept:])])
        new = [] if jumped else self._as_typed(kept)
        while old and new and old[0] == new[0]:
            del old[0], new[0]
        return TokenChange(old, new)

    def last(self, count: int) -> list[str]:
        """The last finished tokens. The text starts as if a sentence had just ended."""
        return ([SYMBOLS[END]] * count + [span.token for span in self.spans[-count:]])[-count:]

    def sentence_start(self) -> int:
        ends = (span.stop for span in reversed(self.spans) if span.token == SYMBOLS[END])
        return next(ends, self.anchor)

    def opens(self, index: int) -> bool:
        """Whether no word comes before token `index` in its sentence."""
        for before in range(index - 1, -1, -1):
            token = self.spans[before].token
            if token == SYMBOLS[END] or (token in ".!?" and not self.tokenizer.finds_sentences):
                return True
            if token[0].isalnum():
                return False
        return True

    def _as_typed(self, first: int) -> list[Span]:
        """Tokens with their capitals, unless those only mark the start of a sentence."""
        found = []
        for i, (start, stop, token) in enumerate(self.spans[first:], first):
            if token[0].isalnum() and not self.opens(i):
                token = self.tokenizer.plain_form(self.text[start:stop])
            found.append(Span(start, stop, token))
        return found

    def _settled(self, same: int) -> int:
        """How many tokens stand whatever follows the first `same` characters."""
        kept = len(self.spans)
        while kept and self.spans[kept - 1].stop >= same:
            kept -= 1
        # Whether a sentence ends at a space depends on all that touches the space on either side.
        gaps, least = 0, max(kept - _MOST_REREAD, 0)
        while kept > least and (gaps < 2 or self.spans[kept].token == SYMBOLS[END]):
            kept -= 1
            start, _, token = self.spans[kept]
            looks_back = rules_of(self.tokenizer.language).looks_back(token)
            if token != SYMBOLS[END] and not looks_back and self.text[start - 1 : start].isspace():
                gaps += 1
        if kept > 0 and self.spans[kept].token == SYMBOLS[END]:
            kept -= 1
        return kept

    def _unfinished(self, text: str, found: list[Span]) -> int:
        """How many of the last tokens make up the word being typed: two for "don'"."""
        stop = len(text)
        for count, span in enumerate(found[:-3:-1], 1):
            if span.stop != stop or span.token == SYMBOLS[END]:
                break
            if self.tokenizer.pretokenised or (
                span.token[0].isalnum() and not self.tokenizer.runs_together(span.token[0])
            ):
                return count
            if span.token != "'":
                break
            stop = span.start
        return 0
