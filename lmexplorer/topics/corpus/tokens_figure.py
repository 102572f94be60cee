"""Some sentences of a corpus, as the tokens that models get."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.palette import ACCENT, GREY
from lmexplorer.figures.spec import Passage
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import END, START, SYMBOLS, UNK, sentence_bounds
from lmexplorer.topics.corpus.concordance_figure import Search
from lmexplorer.topics.corpus_parts import require_part
from lmexplorer.topics.named_model import Occurrences

_PREVIEW_TOKENS = 600
_EXAMPLES_TRIED, _EXAMPLE_CHARACTERS = 300, 45


@dataclass(frozen=True)
class PreviewOptions(Settings):
    part: Literal["train", "dev", "test"] = setting("train", "The part of the corpus to show.")
    sentence: int = setting(1, "The first sentence to show.", label="From sentence", low=1)


def example_sentence(corpus: Corpus) -> str:
    """An early training sentence that is about a line long."""
    written = corpus.parts["train"].written
    sentences = (" ".join(written[n].split()) for n in range(min(len(written), _EXAMPLES_TRIED)))
    return min(sentences, key=lambda each: abs(len(each) - _EXAMPLE_CHARACTERS))[: 4 * _EXAMPLE_CHARACTERS]


def preview(corpus: Corpus, options: PreviewOptions, monitor: Monitor = SILENT) -> Passage:
    """Some sentences as the models get them."""
    require_part(corpus, options.part)
    vocabulary, ids = corpus.vocabulary, corpus.ids(options.part)
    starts = sentence_bounds(ids)
    first = min(options.sentence, len(starts) - 1)
    start = int(starts[first - 1])
    stop = min(start + _PREVIEW_TOKENS, len(ids))
    shown: list[tuple[str, float, Any, str]] = []
    for place, word in enumerate(corpus.words(options.part, start, stop), start):
        i = int(ids[place])
        if vocabulary.conventions.start and (place == start or ids[place - 1] == END):
            shown.append((SYMBOLS[START], math.nan, None, "The start of a sentence"))
        if i == END:
            if vocabulary.conventions.end:
                shown.append((word, math.nan, None, "The end of a sentence"))
            shown.append(("\n", math.nan, None, ""))
        elif i == UNK:
            token = word if word == SYMBOLS[UNK] else f"{word}→{SYMBOLS[UNK]}"
            shown.append((token, math.nan, Search.of_word(word, options.part), "Not in the vocabulary"))
        else:
            count = int(vocabulary.counts[i])
            shown.append((word, count, Occurrences((i,)), f"{word}\nCount in training: {count:,}"))
    tokens, values, keys, tips = zip(*shown, strict=True)
    tokenizer = corpus.text.tokenizer
    return Passage(
        tokens,
        values,
        label="count in training",
        format="count",
        log=True,
        styles=(GREY, ACCENT),
        keys=keys,
        tips=tips,
        title=f"{stop - start:,} tokens of the {options.part.replace('train', 'training')} text, "
        f"from sentence {first:,} of {len(starts) - 1:,}",
        subtitle=f"Read as {tokenizer.name}, with case {'folded' if tokenizer.folds else 'kept'}; "
        f"{corpus.text.written.layout}.",
        caption=f"{corpus.describe()}.",
    )
