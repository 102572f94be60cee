"""The columns of a comparison. Each function takes an item for each row, or None where it has none."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from lmexplorer.core import formats
from lmexplorer.figures.spec import Column, Format, shown
from lmexplorer.models.scoring.score import Score, perplexity_of
from lmexplorer.topics.perplexity.curves_figure import zero_note
from lmexplorer.topics.perplexity.resampling import DRAWS, Resampled
from lmexplorer.topics.perplexity.scoring import Accuracy, Scored

_PARTS = {
    "tokens": "−log₂ P of the tokens, in bits per character.",
    "spelling": "For spelling out the unknown tokens, in bits per character.",
    "capitals": "For the capitals that the model folds away, in bits per character.",
    "spaces": "For spaces, curly quotation marks and all else that tokens leave out, in bits per character.",
}

T = TypeVar("T")


class Verdict(NamedTuple):
    """A cell of a paired test."""

    text: str = formats.MISSING
    tip: str = ""
    change: float | None = None
    p: float | None = None


def _values(items: Sequence[T | None], value: Callable[[T], float]) -> list[float | None]:
    return [None if item is None else value(item) for item in items]


def _scores(scored: Sequence[Scored | None]) -> list[Score | None]:
    return [each.score if each else None for each in scored]


def _interval_column(
    draws: Sequence[Resampled | None], measure: str, of_bits: Callable[[float], float], format: Format
) -> Column:
    ends = [[of_bits(bits) for bits in each.interval] if each and each.interval else None for each in draws]
    return Column(
        "95% interval",
        ["–".join(shown(end, format) for end in pair) if pair else formats.MISSING for pair in ends],
        align="right",
        help=f"From {formats.count(DRAWS)} bootstrap samples of the sentences.",
        numbers=[
            Column(f"{measure}: 95% low", _values(ends, min), format),
            Column(f"{measure}: 95% high", _values(ends, max), format),
        ],
    )


def _test_column(verdicts: Sequence[Verdict], measure: str) -> Column:
    roles = [each.text if each.text in ("best", "reference") else "" for each in verdicts]
    return Column(
        "Paired test",
        [verdict.text for verdict in verdicts],
        align="right",
        tips=[verdict.tip for verdict in verdicts],
        help=f"The difference in {measure.lower()}, and the chance of such a gap between equal models.",
        numbers=[
            Column(f"{measure}: verdict", roles),
            Column(f"{measure}: change", [verdict.change for verdict in verdicts], "percent"),
            Column(f"{measure}: p", [verdict.p for verdict in verdicts], "probability"),
        ],
    )


def character_columns(scored: Sequence[Scored | None], verdicts: Sequence[Verdict]) -> list[Column]:
    """Bits per character, its interval and its test."""
    return [
        Column(
            "Bits per character",
            [each.score.bits_per_character if each and each.codes else None for each in scored],
            "bits",
            tips=[parts_note(each.score) if each and each.codes else "" for each in scored],
            help="What the text takes as it was written, so it ranks any two models. Lower is better. "
            "Click one for its parts.",
        ),
        _interval_column(
            [each.draws.per_character if each else None for each in scored],
            "Bits per character",
            float,
            "bits",
        ),
        _test_column(verdicts, "Bits per character"),
    ]


def parts_note(score: Score) -> str:
    parts = score.code_length.parts_per_character()
    return zero_note(score) or " + ".join(f"{formats.bits(bits)} {name}" for name, bits in parts.items())


def part_columns(scored: Sequence[Scored | None]) -> list[Column]:
    codes = [each.score.code_length if each and each.codes else None for each in scored]
    parts = [code.parts_per_character() if code else None for code in codes]
    return [
        *(
            Column(f"For {name}", [each[name] if each else None for each in parts], "bits", help=about)
            for name, about in _PARTS.items()
        ),
        Column(
            "Characters",
            _values(codes, lambda code: code.characters),
            "count",
            help="A run of white space counts as one.",
        ),
    ]


def token_columns(scored: Sequence[Scored | None]) -> list[Column]:
    scores = _scores(scored)
    return [
        Column(
            "Tokens",
            _values(scores, lambda score: score.tokens),
            "count",
            help="As the model cuts the text up, with the end symbols that it predicts.",
        ),
        Column(
            "log₂ P",
            _values(scores, lambda score: score.log_probability),
            "number",
            help="The log probability of all the tokens.",
        ),
    ]


def perplexity_columns(scored: Sequence[Scored | None], verdicts: Sequence[Verdict]) -> list[Column]:
    """Perplexity, its interval and its test."""
    scores = _scores(scored)
    return [
        Column(
            "Perplexity",
            _values(scores, lambda score: score.perplexity),
            "perplexity",
            tips=[zero_note(score) if score else "" for score in scores],
            help="Per token, with the unknown ones. It ranks only models that share a vocabulary.",
        ),
        _interval_column(
            [each.draws.per_token if each else None for each in scored],
            "Perplexity",
            perplexity_of,
            "perplexity",
        ),
        _test_column(verdicts, "Perplexity"),
    ]


def unknown_columns(scored: Sequence[Scored | None]) -> list[Column]:
    scores = _scores(scored)
    return [
        Column(
            "Without unknown",
            _values(scores, lambda score: score.known_perplexity),
            "perplexity",
            help="The perplexity without unknown tokens.",
        ),
        Column(
            "Unknown",
            _values(scores, lambda score: score.oov_rate),
            "percent",
            help="The share of the tokens that are unknown.",
        ),
        Column(
            "Bits per token",
            _values(scores, lambda score: score.bits_per_token),
            "bits",
            help="The cross-entropy.",
        ),
    ]


def accuracy_columns(accuracies: Sequence[Accuracy | None]) -> list[Column]:
    return [
        Column(
            "Top-1 accuracy",
            _values(accuracies, lambda each: each.top_1),
            "percent",
            help="How often the likeliest token is the right one.",
        ),
        Column(
            "Top-5 accuracy",
            _values(accuracies, lambda each: each.top_5),
            "percent",
            help="How often the right token is among the five likeliest.",
        ),
    ]
