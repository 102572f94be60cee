"""What a corpus has after a context: something to hold a subword model's probability against."""

from typing import NamedTuple

from lmexplorer.core.monitor import Monitor
from lmexplorer.models.explaining.working import Working
from lmexplorer.text.concordance import occurrences
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import END, START, UNK
from lmexplorer.text.typed import typed_spans
from lmexplorer.topics.named_model import Probability, WordProbability

_HISTORY_WORDS = 3


class CorpusCount(NamedTuple):
    """How often the training text has `word` after `history`. Both are in the corpus's ids."""

    history: tuple[int, ...]
    word: tuple[int, ...]
    together: int
    of_history: int


def corpus_counts(corpus: Corpus, context: str, whole: str) -> list[CorpusCount]:
    """`whole` is the context with a word, or a piece of one, after it. The longest history comes first.

    Those that the corpus never has are left out. There are none if the word is not in its vocabulary.
    """
    vocabulary = corpus.vocabulary
    spans = typed_spans(whole, vocabulary.tokenizer)
    ids = vocabulary.ids(span.token for span in spans).tolist()
    first = next((n for n, span in enumerate(spans) if span.stop > len(context)), len(spans))
    before, word = [END, *ids[:first]], tuple(ids[first:])
    if not word or UNK in word:
        return []
    history: tuple[int, ...] = ()
    counts = [CorpusCount((), word, len(occurrences(corpus.train, word)), len(corpus.train))]
    for token in before[::-1][: _HISTORY_WORDS * vocabulary.tokenizer.tokens_per_word]:
        history = (START if token == END else token, *history)
        of_history = len(occurrences(corpus.train, history))
        if token == UNK or not of_history:
            break
        counts.append(CorpusCount(history, word, len(occurrences(corpus.train, history + word)), of_history))
        if token == END:
            break
    return counts[::-1]


def working_and_counts(
    key: Probability | WordProbability, corpus: Corpus | None, monitor: Monitor
) -> tuple[Working, list[CorpusCount]]:
    """As a job for a worker: how a probability comes about, and what a corpus has in the same place."""
    return key.working(), corpus_counts(corpus, *key.as_text()) if corpus else []
