"""How long training will take, and how much memory, before it starts."""

from lmexplorer.core import formats
from lmexplorer.models.maxent.classes import induced_count
from lmexplorer.models.maxent.settings import MaxentSettings
from lmexplorer.models.maxent.templates import MOST_NEXT_WORDS, templates_of
from lmexplorer.models.training_record import Estimate
from lmexplorer.text.corpus import Corpus

_SLOW = 30  # seconds


def estimate(corpus: Corpus, settings: MaxentSettings) -> Estimate:
    """From counts of operations, each priced as on a modest laptop."""
    tokens, words, templates = len(corpus.train), len(corpus.vocabulary), templates_of(settings)
    classes = induced_count(settings, corpus.vocabulary) + len(settings.lists())
    by_class = sum(template.target == "class" for template in templates)
    # A longer n-gram is likelier to be new, and a word's alternatives grow far slower than the vocabulary.
    ngrams = sum(
        min(words ** (0.65 * n + 0.35), tokens * (1 - 0.65 ** (n - 1))) for n in range(2, settings.order + 1)
    )
    features = words + (ngrams + 0.15 * tokens * len(templates)) / settings.cutoff**1.5
    corrections = min(MOST_NEXT_WORDS, words) * (len(templates) - by_class)
    if settings.recent:
        corrections += settings.recent_window
    one_pass = 5e-8 * features + tokens * (4e-9 * corrections + 1e-9 * classes * by_class)
    passes = min(settings.steps, 25 if templates else 13) if settings.trainer == "lbfgs" else settings.steps
    trainings, bytes_per_feature = (5, 320) if settings.tune else (1, 200)
    seconds = 1e-7 * tokens * (settings.order + 2 * len(templates)) + trainings * passes * one_pass
    memory = bytes_per_feature * features + tokens * (50 + 8 * (settings.order + len(templates)))
    costly = {
        "skip-grams": settings.skip_grams,
        "classes": settings.uses_classes,
        "suffix and shape": settings.spelling,
        "recent words": settings.recent,
        "tuning": settings.tune,
        "a trainer other than L-BFGS": settings.trainer != "lbfgs",
        "the high order": settings.order > 3,
    }
    causes = ", ".join(cause for cause, applies in costly.items() if applies) or "the size of the corpus"
    warning = f"Training will take about {formats.duration(seconds)}. What makes it slow: {causes}."
    return Estimate(seconds, memory, warning if seconds > _SLOW else "")
