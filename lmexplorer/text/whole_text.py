"""All the text of a corpus, whatever its split."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import Text, look_up

_joined: WeakKeyDictionary[Corpus, Text] = WeakKeyDictionary()


def whole_text(corpus: Corpus) -> Text:
    """Dev and test texts that came from files of their own follow the training text."""
    texts = own_texts(corpus)
    if len(texts) == 1:
        return corpus.text
    if corpus not in _joined:
        _joined[corpus] = _join(texts)
    return _joined[corpus]


def own_texts(corpus: Corpus) -> list[Text]:
    return list(dict.fromkeys([corpus.text, *(part.text for part in corpus.parts.values())]))


def shared_types(texts: Sequence[Text]) -> tuple[list[str], list[Ints]]:
    """Every distinct token of some texts, and for each text the place of its own `types` among them."""
    index: dict[str, int] = {}
    places = [[index.setdefault(word, len(index)) for word in text.types] for text in texts]
    return list(index), [np.array(each, np.int32) for each in places]


def _join(texts: Sequence[Text]) -> Text:
    parts = [text.written for text in texts]
    byte_offsets = np.cumsum([0, *(len(part.data) for part in parts)])
    sentence_offsets = np.cumsum([0, *map(len, parts)])
    written = replace(
        parts[0],
        data=np.concatenate([part.data for part in parts]),
        starts=np.concatenate([part.starts + byte_offsets[i] for i, part in enumerate(parts)]),
        stops=np.concatenate([part.stops + byte_offsets[i] for i, part in enumerate(parts)]),
        document_starts=np.concatenate(
            [part.document_starts + sentence_offsets[i] for i, part in enumerate(parts)]
        ),
        names=[name for part in parts for name in part.names],
        labels=[label for part in parts for label in part.labels],
        rebuilt=any(part.rebuilt for part in parts),
    )
    types, ids = shared_types(texts)
    tokens = np.concatenate([look_up(ids[i], text.tokens) for i, text in enumerate(texts)])
    return Text(written, texts[0].tokenizer, types, tokens)
