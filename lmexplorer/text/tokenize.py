"""Strings to sentences of tokens."""

import numpy as np
import regex

from lmexplorer.text.options import Reading
from lmexplorer.text.text import END, SYMBOLS, Text

_WORD = regex.compile(r"</?s>|<unk>|\w+(?:'\w+)*|\S")


def split_tokens(line: str, reading: Reading) -> list[str]:
    """The tokens of one stretch of text, with no sentence ends added."""
    if reading.tokens == "spaces":
        return line.split()
    line = line.lower() if reading.case == "fold" else line
    return list(line) if reading.tokens == "characters" else _WORD.findall(line)


def tokenize(string: str, reading: Reading) -> Text:
    index = {symbol: i for i, symbol in enumerate(SYMBOLS)}
    tokens: list[int] = []
    for line in string.splitlines():
        if words := [word for word in split_tokens(line, reading) if word not in SYMBOLS[1:]]:
            tokens += [index.setdefault(word, len(index)) for word in words] + [END]
    return Text(list(index), np.array(tokens, np.int32), reading)
