"""Typing another script in Latin letters: the language model chooses among the spellings."""

from collections.abc import Callable
from functools import partial

from lmexplorer.models.explaining.terms import Quantity
from lmexplorer.models.explaining.working import Equation, Working
from lmexplorer.topics.keyboard.predictor import NextWordProbabilities

_UNSEEN = 0.01
"""A word counts as at least this share of 1 / V, so that one that the corpus lacks can still be typed."""


def rerank(
    latin: str, spellings: dict[int, float], forecast: NextWordProbabilities
) -> list[tuple[int, float, Callable[[], Working]]]:
    """From each word's log₂ P(word | Latin letters) to its probability here, and its working; best first."""
    least = _UNSEEN / len(forecast.model.vocabulary)
    in_context = {word: max(float(forecast.p[word]), least) for word in spellings}
    total = sum(2 ** spellings[word] * in_context[word] for word in spellings)

    def step(word: int) -> Equation:
        native = forecast.words[word]
        by_sound = Quantity(2 ** spellings[word], "P", f"{native} | {latin}", "letters")
        formula = by_sound * Quantity(in_context[word], "P", native, "context") / Quantity(total, "Z")
        remark = f"Z adds this product up over the spellings. No word counts as less than {least:.2g}."
        return Equation(Quantity(formula.value, "P", f"{native} | {latin}"), formula, remark)

    def working(word: int) -> Working:
        return Working((*forecast.working(word).steps, step(word)))

    ranked = [(word, float(step(word).name.value), partial(working, word)) for word in spellings]
    return sorted(ranked, key=lambda each: -each[1])
