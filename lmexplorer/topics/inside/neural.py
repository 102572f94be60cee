"""A look inside a neural model: its embeddings, and the context words that a prediction rests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lmexplorer.core.arrays import Bools, Floats, Ints
from lmexplorer.models.capabilities import HasEmbeddings, HasInfluence
from lmexplorer.models.likeliest import likeliest
from lmexplorer.models.neural.layers import unit_rows
from lmexplorer.text.text import SPACE, SYMBOLS

_PERPLEXITY, _ROUNDS = 12, 400
_SHORTEST_WORD = 4
_ROWS_AT_ONCE = 2000  # so that a large table is never copied whole
_LABEL_ROOM = np.array([0.2, 0.13])  # the width and height that a word needs on a map from −1 to 1


@dataclass(frozen=True)
class EmbeddingMap:
    """Words on a plane, commonest first. Nearness means likeness; the axes mean nothing."""

    ids: Ints
    words: list[str]
    points: Floats
    """(word, 2), within −1 to 1."""


@dataclass(frozen=True)
class Neighbour:
    id: int
    word: str
    cosine: float


@dataclass(frozen=True)
class Influence:
    """What one context token did for a prediction."""

    position: int
    word: str
    probability: float
    """The prediction's probability with this token's embedding blanked."""
    bits: float
    """log₂ of how many times likelier the token made the prediction; negative if it spoke against it."""


def neighbours(model: HasEmbeddings, word: int, top: int = 10) -> list[Neighbour]:
    """The words whose embeddings point most nearly the same way as this one's."""
    embeddings, mean = model.embeddings, model.embeddings.mean(axis=0)
    target = unit_rows(embeddings[[word]] - mean)[0]
    starts = range(0, len(embeddings), _ROWS_AT_ONCE)
    cosines = np.concatenate([unit_rows(embeddings[n : n + _ROWS_AT_ONCE] - mean) @ target for n in starts])
    others = np.arange(len(SYMBOLS), len(embeddings))
    nearest = likeliest(cosines, top, others[others != word]).tolist()
    return [Neighbour(n, model.vocabulary.words[n], float(cosines[n])) for n in nearest]


def embedding_map(model: HasEmbeddings, count: int = 200, searched: Sequence[int] = ()) -> EmbeddingMap:
    """The `count` commonest words laid out by t-SNE. This is work for a worker; `with_words` is not."""
    ids = _commonest(model, count)
    points = _tsne(_directions(model, ids).astype(np.float64)) if len(ids) > 1 else np.zeros((len(ids), 2))
    return with_words(model, EmbeddingMap(ids, model.vocabulary.decode(ids.tolist()), points), searched)


def _commonest(model: HasEmbeddings, count: int) -> Ints:
    """A pretrained model has no counts, but its pieces were merged in order of frequency.

    Most of the early ones only begin words, so take those that no other piece extends, or that have a plural.
    """
    words = model.vocabulary.words
    if model.is_pretrained:
        extended = {word for word, following in pairwise(sorted(words)) if following.startswith(word)}
        whole = [
            token
            for token, word in enumerate(words)
            if word.startswith(SPACE) and word[1:].isalpha() and len(word) > _SHORTEST_WORD
            if word not in extended or word + "s" in model.vocabulary.index
        ]
        if len(whole) >= count:
            return np.array(whole[:count])
    return np.arange(len(SYMBOLS), min(len(SYMBOLS) + count, len(words)))


def with_words(model: HasEmbeddings, base: EmbeddingMap, searched: Sequence[int]) -> EmbeddingMap:
    """The map with more words, each placed near its nearest mapped neighbours. No other word moves."""
    new = [word for word in dict.fromkeys(searched) if word not in base.ids]
    if not new or not len(base.ids):
        return base
    pull = np.exp(20 * (_directions(model, np.array(new)) @ _directions(model, base.ids).T))
    wanted = pull @ base.points / pull.sum(axis=1, keepdims=True)
    points = _spread(wanted, base.points[np.isin(base.ids, searched)])
    return EmbeddingMap(
        np.r_[base.ids, new], base.words + model.vocabulary.decode(new), np.r_[base.points, points]
    )


def _spread(wanted: Floats, taken: Floats) -> Floats:
    """Alike words want the same place, so each takes the nearest that leaves room for the others' labels."""
    side = np.linspace(-1, 1, 81)
    places = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)

    def crowds(point: Floats) -> Bools:
        return np.all(np.abs(places - point) < _LABEL_ROOM, axis=1)

    crowded = np.zeros(len(places), bool)
    for point in taken:
        crowded |= crowds(point)
    found = []
    for point in wanted:
        found.append(places[np.where(crowded, np.inf, np.hypot(*(places - point).T)).argmin()])
        crowded |= crowds(found[-1])
    return np.array(found)


def influences(model: HasInfluence, context: Ints, word: int, last: int = 20) -> list[Influence]:
    """Blank each of the `last` context tokens in turn, and see what becomes of P(word | context)."""
    if not model.vocabulary.predicted[word]:
        return []
    without = model.log_probs_without(context, word, last).tolist()
    whole = float(np.log2(model.distribution(context)[word]))
    return [
        Influence(position, model.vocabulary.words[context[position]], 2**log_prob, whole - log_prob)
        for position, log_prob in enumerate(without, len(context) - len(without))
    ]


def _directions(model: HasEmbeddings, ids: Ints) -> Floats:
    """Unit embeddings, less what they all share, which would make every pair of words look alike."""
    embeddings = model.embeddings
    return unit_rows(embeddings[ids] - embeddings.mean(axis=0))


def _tsne(vectors: Floats) -> Floats:
    """Exact t-SNE (van der Maaten and Hinton, 2008), started from the principal components."""
    n = len(vectors)
    wanted = _affinities(_squared_distances(vectors), min(_PERPLEXITY, n / 3))
    points = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)[0][:, :2] * 1e-3
    velocity = np.zeros_like(points)
    for step in range(_ROUNDS):
        closeness = 1 / (1 + _squared_distances(points))
        # Attraction is exaggerated at first, so that clusters form before they spread.
        force = ((4 if step < _ROUNDS / 4 else 1) * wanted - closeness / closeness.sum()) * closeness
        velocity = 0.8 * velocity - n / 2 * (force.sum(axis=1)[:, None] * points - force @ points)
        points += velocity
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return points / max(np.abs(points).max(), 1e-300)


def _squared_distances(points: Floats) -> Floats:
    """Between each pair; a point is infinitely far from itself, so it is not its own neighbour."""
    lengths = np.einsum("ij,ij->i", points, points)
    distances = lengths[:, None] + lengths - 2 * points @ points.T
    np.fill_diagonal(distances, np.inf)
    return distances


def _affinities(distances: Floats, perplexity: float) -> Floats:
    """A Gaussian round each point, its width found by bisection so that it covers `perplexity` others."""
    distances = distances - distances.min(axis=1, keepdims=True)
    log_precision = np.zeros((len(distances), 1))
    for halving in range(16):
        p = np.exp(-distances * np.exp(log_precision))
        p /= p.sum(axis=1, keepdims=True)
        entropy = -(p * np.log(p + 1e-300)).sum(axis=1, keepdims=True)
        log_precision += np.where(entropy > np.log(perplexity), 5, -5) / 2**halving
    return (p + p.T) / (2 * len(p))
