"""N-gram models over things that are already tokens: letter pairs, tags, the words of one class."""

from collections.abc import Iterable, Sequence

import numpy as np

from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Reading, Split
from lmexplorer.text.text import END, SYMBOLS, Text
from lmexplorer.text.tokenizers import tokenizer_for


def corpus_of(name: str, sequences: Iterable[Sequence[str]]) -> Corpus:
    """Each sequence is a sentence, and every token is kept as it is."""
    index = {symbol: i for i, symbol in enumerate(SYMBOLS)}
    tokens = [index.setdefault(token, len(index)) for one in sequences for token in (*one, SYMBOLS[END])]
    text = Text.from_tokens(list(index), np.array(tokens, np.int32), tokenizer_for(Reading("spaces")))
    return Corpus.build(name, text, Split(min_count=1))
