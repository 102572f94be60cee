"""The tokens of text as it is typed, whose last sentence may be unfinished."""

from lmexplorer.text import layout
from lmexplorer.text.sentences.rules import rules_of, without_symbols
from lmexplorer.text.sentences.typed import sentence_ends
from lmexplorer.text.text import END, SYMBOLS
from lmexplorer.text.tokenizers.base import Span, Tokenizer


def typed_spans(string: str, tokenizer: Tokenizer) -> list[Span]:
    """The tokens of a string, with "</s>" after each finished sentence. That has no width unless typed."""
    plain = without_symbols(string, tokenizer.pretokenised)
    spans: list[Span] = []

    def add_sentence(start: int, stop: int, finished: bool) -> None:
        sentence = plain[start:stop]
        if layout.is_blank(sentence):
            return
        found = tokenizer.spans(sentence, finished)
        spans.extend([Span(start + a, start + b, token) for a, b, token in found] if start else found)
        if finished:
            symbol_was_typed = string[stop] != plain[stop]
            after = string.index(">", stop) + 1 if symbol_was_typed else stop
            spans.append(Span(stop, after, SYMBOLS[END]))

    start = 0
    for end in sentence_ends(plain, rules_of(tokenizer.language) if tokenizer.finds_sentences else None):
        add_sentence(start, end, finished=True)
        start = end
    add_sentence(start, len(plain), finished=False)
    return spans
