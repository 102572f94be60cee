"""Word classes: those that the user lists, and the rest induced from the text."""

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.maxent.family import WordAttribute
from lmexplorer.models.maxent.settings import MaxentSettings
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import SYMBOLS
from lmexplorer.text.vocabulary import Vocabulary

_NAMED = 3  # words in the label of an induced class


def induced_count(settings: MaxentSettings, vocabulary: Vocabulary) -> int:
    words = len(vocabulary) - len(SYMBOLS)
    automatic = 1 if settings.lists() else min(200, round(1.5 * words**0.5), words // 3)
    return max(1, min(settings.classes or automatic, words))


def find_classes(corpus: Corpus, settings: MaxentSettings, monitor: Monitor) -> Ints:
    """Each word's class. The symbols have one each; then come the lists, and then the induced classes."""
    vocabulary, lists = corpus.vocabulary, settings.lists()
    classes = np.full(len(vocabulary), -1, np.int32)
    classes[: len(SYMBOLS)] = range(len(SYMBOLS))
    absent = []
    for number, words in enumerate(lists.values(), len(SYMBOLS)):
        for word in words:
            ids = [vocabulary.index[word]] if word in vocabulary.index else vocabulary.context(word).tolist()
            if len(ids) != 1 or ids[0] < len(SYMBOLS):
                absent.append(word)
            elif classes[ids[0]] not in (-1, number):
                raise UserError(f"“{word}” is in two class lists, and a word can have only one class.")
            else:
                classes[ids[0]] = number
    if absent:
        more = f" and {len(absent) - 10} more" if len(absent) > 10 else ""
        monitor.notice(f"Listed words that are not in the vocabulary: {', '.join(absent[:10])}{more}.")
    free = np.flatnonzero(classes < 0)
    first, count = len(SYMBOLS) + len(lists), min(induced_count(settings, vocabulary), len(free))
    # The commonest words start with a class each, and all the others in the last.
    classes[free] = first + np.minimum(np.arange(len(free)), count - 1)
    if count > 1:
        from lmexplorer.models.maxent.exchange import exchange

        exchange(corpus.train, classes, free, first, monitor)
    return classes


def labelled(classes: Ints, settings: MaxentSettings, vocabulary: Vocabulary) -> WordAttribute:
    """Name each induced class after its commonest words."""
    labels = [*SYMBOLS, *settings.lists()]
    for number in range(len(labels), classes.max() + 1):
        members = np.flatnonzero(classes == number)
        named = " ".join(vocabulary.decode(members[:_NAMED]))
        labels.append(f"{named}…" if len(members) > _NAMED else named)
    return WordAttribute(classes, [f"[{label}]" for label in labels])
