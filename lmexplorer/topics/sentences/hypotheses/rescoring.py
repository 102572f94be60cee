"""Choosing between hypotheses by Bayes' rule: P(words | sound) ∝ P(sound | words) · P(words)^weight."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.models.base import Model
from lmexplorer.text.readers import unpack
from lmexplorer.topics.decoding import SearchPath, beam_search
from lmexplorer.topics.sentences.hypotheses.scoring import score_hypotheses

WIDTH = 32
_CHOICE = re.compile(r"\{([^{}]*)\}")
_ALTERNATIVE = re.compile(r"\s*(\*?)(.*?)(?::\s*([-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?))?\s*", re.DOTALL)


@dataclass(frozen=True)
class RescoringSettings(Settings):
    weight: float = setting(
        1.0,
        "The power to which the language model's probability is raised. 0 goes by the sound alone.",
        label="Model weight",
        low=0,
        high=20,
    )


class Alternative(NamedTuple):
    text: str
    acoustic: float = 0.0
    """log₂ P(sound | text)."""
    right: bool = False


Lattice = list[list[Alternative]]
"""What may stand at each place of a line. The text between choices is a place with one alternative."""


@dataclass(frozen=True, eq=False)
class Hypothesis:
    chosen: tuple[Alternative, ...]
    text: str
    tokens: list[str]
    ids: Ints
    log_probs: Floats
    """The language model's, for each token."""
    acoustic: float
    score: float
    posterior: float = math.nan


def parse(line: str) -> Lattice:
    """From "the {*big:0.4/pig:0.6} dog": a number is P(sound | word), and a star marks the right answer."""
    pieces = _CHOICE.split(line)
    if re.search("[{}]", "".join(pieces[::2])):
        raise UserError("Each { needs its }, and choices cannot be nested.")
    if len(pieces) == 1:
        raise UserError("Put the alternatives in braces, as in “the {big/pig} dog”.")
    return [_choice(piece) if i % 2 else [Alternative(piece)] for i, piece in enumerate(pieces)]


def _choice(typed: str) -> list[Alternative]:
    found = [match.groups() for each in typed.split("/") if (match := _ALTERNATIVE.fullmatch(each))]
    if len({number is None for _, _, number in found}) > 1:
        raise UserError(f"In {{{typed}}}, give a number to every alternative or to none.")
    likelihoods = [float((number or "1").replace(",", ".")) for _, _, number in found]
    if not all(0 < p <= 1 for p in likelihoods):
        raise UserError(f"In {{{typed}}}, each number must be a probability: above 0, and at most 1.")
    return [
        Alternative(text.strip(), math.log2(p), bool(star))
        for (star, text, _), p in zip(found, likelihoods, strict=True)
    ]


def rank(model: Model, lattice: Lattice, weight: float = 1.0, monitor: Monitor = SILENT) -> list[Hypothesis]:
    """The best hypotheses first: all of them, or the `WIDTH` that a beam search keeps."""
    if not model.normalised:
        raise UserError(
            f"{model.title} gives scores, not probabilities, and Bayes' rule needs probabilities."
        )

    def weigh(choices: list[tuple[Alternative, ...]]) -> list[Hypothesis]:
        texts = [" ".join("".join(each.text for each in chosen).split()) for chosen in choices]
        scored, found = score_hypotheses(model, texts), []
        for i, chosen in enumerate(choices):
            start, stop = scored.starts[i : i + 2]
            own = slice(start, stop if len(chosen) == len(lattice) else stop - 1)  # a beginning has no end
            logs, acoustic = scored.log_probs[own], sum(each.acoustic for each in chosen)
            score = acoustic + (weight * float(logs.sum()) if weight else 0)
            tokens = scored.tokens[own].tolist()
            found.append(Hypothesis(chosen, texts[i], tokens, scored.ids[own], logs, acoustic, score))
        return found

    def extend(paths: list[SearchPath]) -> Iterator[SearchPath]:
        # A choice is judged together with the text that follows it.
        at = paths[0].position
        monitor.progress(at / len(lattice), "Scoring the hypotheses")
        beginnings = (path.labels or lattice[0] for path in paths)
        choices = [(*begun, each, *lattice[at + 2]) for begun in beginnings for each in lattice[at + 1]]
        return (SearchPath(each.score, each.chosen, at + 2) for each in weigh(choices))

    paths = beam_search(len(lattice) - 1, extend, WIDTH, best=WIDTH)
    if not paths:
        return []
    total = float(np.logaddexp2.reduce([path.score for path in paths]))
    ranked = weigh([path.labels for path in paths])
    return [replace(each, posterior=2 ** min(each.score - total, 0)) for each in ranked]


def rank_all(
    model: Model, lattices: Sequence[Lattice], weight: float, monitor: Monitor = SILENT
) -> list[list[Hypothesis]]:
    size = len(lattices)
    return [rank(model, each, weight, monitor.step(i, size)) for i, each in enumerate(lattices)]


def read_lines(path: PathLike, encoding: str | None = None, monitor: Monitor = SILENT) -> list[str]:
    """The lines of a file that hold a choice, checked."""
    lines = list(enumerate(unpack.read_string(path, encoding).splitlines(), 1))
    kept = [(n, line.strip()) for n, line in lines if re.search("[{}]", line) and not line.startswith("#")]
    if not kept:
        raise UserError(f"{path} has no line with alternatives, such as “the {{*big/pig}} dog”.")
    for number, line in kept:
        try:
            parse(line)
        except UserError as error:
            raise UserError(f"{path}, line {number:,}: {error}") from None
    return [line for _, line in kept]


def accuracy(lattices: Sequence[Lattice], ranked: Sequence[list[Hypothesis]]) -> float:
    """The share of starred choices that the best hypothesis gets right, or NaN. A tie earns its share."""
    marks = []
    for lattice, hypotheses in zip(lattices, ranked, strict=True):
        best = [each for each in hypotheses if math.isclose(each.score, hypotheses[0].score)]
        for i, place in enumerate(lattice):
            if any(alternative.right for alternative in place):
                marks.append(sum(each.chosen[i].right for each in best) / max(len(best), 1))
    return sum(marks) / len(marks) if marks else math.nan
