"""Finding the sentences of text as it is typed."""

import re
from collections.abc import Iterator
from itertools import pairwise

from lmexplorer.text.sentences.rules import SentenceRules

_CHUNK_AND_NEXT = re.compile(r"(?<![^\x00-\x20])([^\x00-\x20]++)[\x00-\x20]+(?=([^\x00-\x20]*))")


def sentence_ends(string: str, rules: SentenceRules | None) -> Iterator[int]:
    """Where sentences may end: at each line break, and with `rules` after a stop once a space follows it."""
    start = 0
    for number, line in enumerate(string.split("\n")):
        if number:
            yield start - 1
        if rules:
            yield from (start + end for end in _ends_within(line, rules))
        start += len(line) + 1


def _ends_within(line: str, rules: SentenceRules) -> Iterator[int]:
    before = ""
    for start, stop in pairwise([0, *rules.inner_ends(line), len(line)]):
        if start:
            yield start
            before = ""
        for match in _CHUNK_AND_NEXT.finditer(line[start:stop]):
            # With nothing typed yet, suppose that a name comes next: "Mr. " goes on and "No! " does not.
            if rules.ends_sentence(before, match[1], match[2] or "Smith"):
                yield start + match.end(1)
            before = match[1]
