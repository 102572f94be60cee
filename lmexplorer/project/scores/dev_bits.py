"""Bits per character for the cards, worked out only once there are models that perplexity cannot rank."""

import math
from collections.abc import Callable

from lmexplorer.core.monitor import Monitor
from lmexplorer.models.base import Model
from lmexplorer.project.jobs import Job, Pool
from lmexplorer.project.pretrained import is_short, sample_of
from lmexplorer.project.project import Project, ShelfEntry
from lmexplorer.project.scores.score_cache import ScoreCache, ScoreRequest
from lmexplorer.text.splits import Part


def bits_per_character(model: Model, part: Part, monitor: Monitor) -> float:
    return model.score(part, monitor).bits_per_character


def needs_bits(project: Project, entry: ShelfEntry) -> bool:
    """Whether its perplexity would mislead beside another card's: of other units, or of other words."""
    if entry.model and entry.model.is_pretrained:
        corpus = entry.corpus or project.corpus
        return corpus is not None and len(corpus.dev) > 0 and is_short(sample_of(corpus.parts["dev"]))
    if entry.model is None or entry.dev is None:
        return False
    vocabulary, scored_on = entry.model.vocabulary, entry.origin or project.current
    for other in project.entries:
        if other.model and (other.dev or other.model.is_pretrained) and not other.stale:
            same_text = (other.origin or project.current) is scored_on
            if other.model.vocabulary.tokenizer.unit != vocabulary.tokenizer.unit:
                return True
            if same_text and not other.model.vocabulary.comparable(vocabulary):
                return True
    return False


class DevBits:
    def __init__(self, pool: Pool, scores: ScoreCache, arrived: Callable[[ShelfEntry], object]) -> None:
        self._pool, self._scores, self._arrived = pool, scores, arrived
        self._running: set[ScoreRequest] = set()

    def of(self, project: Project, entry: ShelfEntry) -> float | None:
        """None while it is being worked out, and NaN if the text has no such figure."""
        corpus = entry.corpus or project.corpus
        assert entry.model is not None and corpus is not None
        part = sample_of(corpus.parts["dev"]) if entry.model.is_pretrained else corpus.parts["dev"]
        request = ScoreRequest(bits_per_character, entry.model, part)
        known: float | None = self._scores.get(request)

        def done(bits: float) -> None:
            self._running.discard(request)
            self._scores.keep(request, bits)
            self._arrived(entry)

        if known is None and request not in self._running:
            self._running.add(request)
            job = Job(bits_per_character, (entry.model, request.part), done, lambda _: done(math.nan))
            self._pool.submit(job)
        return known
