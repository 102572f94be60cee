"""Which of the user's words each of a model's tokens is part of."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby

import numpy as np

from lmexplorer.core.arrays import Bools, Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.scoring.scored_text import ScoredText, ScoredWord
from lmexplorer.text.part_ids import PartIds
from lmexplorer.text.text import END
from lmexplorer.text.tokenizers.base import Tokenizer
from lmexplorer.topics.sentences.stimuli import Stimuli

LAST_END = -1
"""In place of a word, for the end symbol that closes a text."""


def word_of_tokens(scored: ScoredText, stimuli: Stimuli, text_of_sentence: Ints, monitor: Monitor) -> Ints:
    """Indices into `stimuli.words`. An end symbol within a text goes with the word before it."""
    texts, is_end = text_of_sentence.repeat(np.diff(scored.starts)), np.asarray(scored.ids == END)
    words, is_placed = np.zeros(len(texts), np.int64), np.zeros(len(stimuli), bool)
    if scored.vocabulary.tokenizer.whole_words and not is_end.all():
        is_placed, counted = _by_counting(scored.vocabulary.tokenizer, stimuli, texts[~is_end])
        words[is_placed[texts] & ~is_end] = counted
    if (others := ~is_placed[text_of_sentence]).any():
        tokens = ~is_placed[texts]
        ids = PartIds.of(scored.ids[tokens], scored.part.only(others), scored.vocabulary)
        rest = ScoredText(scored.vocabulary, ids, scored.log_probs[tokens])
        words[tokens] = _by_searching(rest, stimuli, text_of_sentence[others], monitor)
    return np.where(is_end & (np.diff(texts, append=-1) != 0), LAST_END, np.maximum.accumulate(words))


def _by_counting(tokenizer: Tokenizer, stimuli: Stimuli, texts: Ints) -> tuple[Bools, Ints]:
    """Which texts have just the tokens that their words have alone, and the word of each of those tokens.

    `texts` has the text of each token. Only a word that the end of a sentence cuts may read otherwise.
    """
    first, stop = stimuli.word_starts[[texts[0], texts[-1] + 1]].tolist()
    count_tokens = cache(lambda word: len(tokenizer.spans(word)))
    counts = np.fromiter(map(count_tokens, stimuli.words[first:stop]), np.int64)
    text_of_word = stimuli.text_of_word()[first:stop]
    fits = np.bincount(text_of_word, counts, len(stimuli)) == np.bincount(texts, minlength=len(stimuli))
    return fits, np.arange(first, stop).repeat(np.where(fits[text_of_word], counts, 0))


def _by_searching(
    scored: ScoredText, stimuli: Stimuli, text_of_sentence: Ints, monitor: Monitor
) -> list[int]:
    """For tokens that depend on their neighbours, as subwords do. An end symbol gets 0."""
    owners, ends = [0] * len(scored.ids), (scored.ids == END).tolist()
    numbers = text_of_sentence.tolist()
    for done, (number, found) in enumerate(groupby(scored.words(), lambda word: numbers[word.sentence])):
        if done % 1000 == 0:
            monitor.progress(done / len(numbers), "Finding the words")
        own = stimuli.words_of(number)
        with_tokens = [word for word in found if word.tokens and not ends[word.tokens.start]]
        for word, place in _places(with_tokens, list(stimuli.words[own.start : own.stop])):
            owners[word.tokens.start : word.tokens.stop] = [own.start + place] * len(word.tokens)
    return owners


def _places(found: list[ScoredWord], written: list[str]) -> Iterator[tuple[ScoredWord, int]]:
    """Which of the user's words each lies in. A sentence can end within one, and a region has several."""
    place = offset = 0
    for word in found:
        while (start := written[place].find(word.word, offset)) < 0 and place + 1 < len(written):
            place, offset = place + 1, 0
        offset = start + len(word.word)
        yield word, place
