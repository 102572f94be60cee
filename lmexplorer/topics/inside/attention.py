"""A transformer's attention over a sentence, and the search for heads with a known job."""

from dataclasses import dataclass
from typing import Literal, cast

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.capabilities import HasAttention
from lmexplorer.text.text import END, SYMBOLS
from lmexplorer.topics.inside.tokens import example_ids, input_names, reads_from_start
from lmexplorer.topics.named_model import NamedModel

EXAMPLE = "Tom saw a small red bird and Ann saw a small red bird"
HeadSearch = Literal["all heads", "previous token", "copy a repeat"]
_RANDOM_TOKENS, _TRIALS, _SEED = 20, 3, 0
_COMMON = 2000  # the random tokens come from so many of the first, which a model has often seen
_MOST_FOR_ONE_TOKEN = 3
_BYTES = 256  # a pretrained model's first tokens, many of which are no text by themselves


@dataclass(frozen=True, eq=False)
class Attention:
    ids: Ints
    names: list[str]
    weights: Floats
    """(layer, head, query, key)"""
    from_start: bool
    """Whether the first token is the boundary symbol before the text."""
    remark: str
    """How the tokens differ from the user's context, if they do."""
    scores: Floats | None
    """(layer, head), if heads were searched for."""


def trace_attention(
    named_model: NamedModel, context: str, find: HeadSearch, most: int, monitor: Monitor = SILENT
) -> Attention:
    """The attention over the last `most` tokens, which the model reads as if the text began with them."""
    model = cast(HasAttention, named_model.model)
    ids, remark = model.vocabulary.context(context), ""
    if not len(ids):
        ids, remark = example_ids(named_model, EXAMPLE), "The text is an example."
    elif len(ids) > most:
        remark = "Only the end of the context is read."
    ids = ids[-most:]
    if ids[-1] == END and len(ids) > 1:
        ids = ids[:-1]
    if find == "copy a repeat" and not _has_repeat(ids):
        ids, remark = np.tile(ids[-(most // 2) :], 2), "The text is read twice."
    inputs = model.last_inputs(ids)
    from_start = reads_from_start(model, ids)
    monitor.progress(0.1, "Reading")
    weights = model.attention(ids)
    scores = None if find == "all heads" else head_scores(model, find, monitor.part(0.3, 1))
    return Attention(
        inputs, input_names(model.vocabulary, inputs, from_start), weights, from_start, remark, scores
    )


def _has_repeat(ids: Ints) -> bool:
    """Whether two tokens come again in the same order, so that the second could be copied."""
    pairs = list(zip(ids[:-1].tolist(), ids[1:].tolist(), strict=True))
    return len(set(pairs)) < len(pairs)


def head_scores(model: HasAttention, find: HeadSearch, monitor: Monitor = SILENT) -> Floats:
    """Each head's mean attention to the place that its job needs, on random tokens that come twice.

    A head that copies a repeat (an induction head) looks at what followed the same token the first time.
    The tokens are random, so that nothing but the repeat tells it where to look (Olsson and others, 2022).
    """
    first = len(SYMBOLS) + (_BYTES if model.is_pretrained and len(model.vocabulary) > 2 * _BYTES else 0)
    pool = np.arange(first, min(first + _COMMON, len(model.vocabulary)), dtype=np.int32)
    length = min(_RANDOM_TOKENS, len(pool))
    while length >= 2 and len(model.last_inputs(np.tile(pool[:length], 2))) <= 2 * length:
        length -= 1
    if length < 2:
        raise UserError("This model knows or reads too few tokens to be shown a repeat.")
    if find == "previous token":
        queries, back = np.arange(2, 2 * length + 1), 1
    else:
        queries, back = np.arange(length + 1, 2 * length + 1), length - 1
    random, scores = np.random.default_rng(_SEED), []
    for trial in range(_TRIALS):
        monitor.progress(trial / _TRIALS, "Trying the heads")
        weights = model.attention(np.tile(random.choice(pool, length, replace=False), 2))
        scores.append(weights[:, :, queries, queries - back].mean(axis=-1))
    return np.mean(scores, axis=0)


def suggested_head(attention: Attention) -> tuple[int, int]:
    """The best of a search, or else the head that most often picks out one token some way back.

    Most heads rest on the first token when they have nothing to do, so that one does not count.
    Some rest on another, so no token counts for much.
    """
    scores = attention.scores
    if scores is None:
        by_key = (np.tril(attention.weights, -2)[..., 1:] ** 2).sum(axis=2)
        scores = np.minimum(by_key, _MOST_FOR_ONE_TOKEN).sum(axis=2)
    layer, head = np.unravel_index(scores.argmax(), scores.shape)
    return int(layer), int(head)
