"""One sentence close up: each model's total, its factors, its colours, and all the models' surprisals."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from lmexplorer.core import formats
from lmexplorer.figures.palette import HIGHLIGHT
from lmexplorer.figures.spec import Axis, Column, Figure, Line, Mark, Passage, Plot, Table
from lmexplorer.text.layout import unspaced
from lmexplorer.text.text import END, SYMBOLS, UNK
from lmexplorer.topics.named_model import NamedModel, Probability, caption
from lmexplorer.topics.sentences.factors import MOST_FACTORS, Product, probability_text, token_names
from lmexplorer.topics.sentences.scores import ModelBits
from lmexplorer.topics.sentences.stimuli import Stimuli

Unit = Literal["auto", "words", "tokens"]
_DEEPEST_BITS = 20
_LONGEST_NAME = 50  # letters of a sentence in a title
_MOST_PLOTTED = 60
_LONGEST_HISTORY = 13  # letters


class Step(NamedTuple):
    """A word as written, a token, or the end symbol."""

    text: str
    bits: float
    spelling_bits: float
    unknown: bool
    key: Probability | None
    """Of its least expected token."""

    def tip(self, label: str) -> str:
        if math.isnan(self.bits):
            return f"{self.text}\nTaken as given"
        lines = [self.text, f"{label}: {formats.bits(self.bits)} bits, P = {probability_text(self.bits)}"]
        if self.unknown:
            lines.append(f"Unknown: {formats.bits(self.spelling_bits)} of these bits spell it")
        return "\n".join([*lines, "Click to see why"])


def sentence_name(sentence: str) -> str:
    text = " ".join(sentence[: 4 * _LONGEST_NAME].split())
    return f"“{text if len(text) <= _LONGEST_NAME else text[:_LONGEST_NAME] + '…'}”"


def with_title(figure: Figure, sentence: str) -> Figure:
    """The table of totals or the coloured sentence, for use on its own."""
    if isinstance(figure, Table):
        return replace(figure, title=f"The probability of {sentence_name(sentence)}", highlighted=())
    return replace(figure, title=f"The colours of {sentence_name(sentence)}")


def totals_table(
    products: Sequence[Product], waiting: Sequence[tuple[NamedModel, str]] = (), chosen: str = ""
) -> Table:
    """A row for each model, whose key is the model. Those that are `waiting` say why they have no figures."""
    rows: list[tuple[NamedModel, str, str, float | None, float | None]] = [
        (each.named_model, each.written(), each.result(), each.bits, each.perplexity) for each in products
    ]
    rows += [(named_model, reason, "", None, None) for named_model, reason in waiting]
    models, factors, results, bits, perplexities = zip(
        *sorted(rows, key=lambda row: row[0].style), strict=True
    )
    return Table(
        [
            Column("Model", [each.label for each in models]),
            Column(
                "Product", factors, help="A factor for each token, and for the spelling of an unknown one."
            ),
            Column("Probability", results, align="right"),
            Column("Bits", bits, "bits", help="−log₂ of the probability."),
            Column(
                "Perplexity",
                perplexities,
                "perplexity",
                help="For each token, without spelling. It ranks only models that share a vocabulary.",
            ),
        ],
        styles=[each.style for each in models],
        keys=models,
        highlighted=[row for row, each in enumerate(models) if each.label == chosen and len(models) > 1],
        caption=caption(models),
    )


def factors_table(product: Product) -> Table:
    factors = product.factors
    tokens = [f"spelt “{each.token}”" if each.is_spelling else each.token for each in factors]
    given = [math.isnan(each.bits) for each in factors]
    columns = [
        Column(
            "History",
            [_last_letters(each.history) for each in factors] + [""],
            tips=[each.history for each in factors],
            align="right",
            help="What the model sees.",
        ),
        Column("Token", [*tokens, "Total"]),
        Column(
            "Probability",
            ["given" if is_given else each.written() for each, is_given in zip(factors, given, strict=True)]
            + [probability_text(product.bits) if product.exact is None else str(product.exact)],
            align="right",
        ),
        Column("Bits", [each.bits for each in factors] + [product.bits], "bits"),
    ]
    return Table(
        columns,
        keys=[each.key for each in factors],
        highlighted=[
            row for row, each in enumerate(factors) if each.is_spelling or each.token == SYMBOLS[UNK]
        ],
        title=f"Factors under {product.named_model.label}",
        subtitle=f"The first {MOST_FACTORS} tokens, and the total of all." if product.is_cut else "",
        caption=caption([product.named_model]),
    )


def _last_letters(history: str) -> str:
    return history if len(history) <= _LONGEST_HISTORY else "…" + history[1 - _LONGEST_HISTORY :]


def coloured_sentence(stimuli: Stimuli, result: ModelBits, number: int, unit: Unit = "auto") -> Passage:
    by_tokens = _by_tokens(stimuli, number, unit)
    steps = (_token_steps if by_tokens else word_steps)(stimuli, result, number)
    label = result.named_model.label
    return Passage(
        [step.text for step in steps],
        [step.bits for step in steps],
        limits=(0, _DEEPEST_BITS),
        styles=(HIGHLIGHT, HIGHLIGHT),
        spaced=not by_tokens or bool(result.named_model.model.vocabulary.tokenizer.separator),
        given=[place for place, step in enumerate(steps) if math.isnan(step.bits)],
        unknown=[place for place, step in enumerate(steps) if step.unknown],
        keys=[step.key for step in steps],
        tips=[step.tip(label) for step in steps],
        label="Surprisal (bits)",
        caption=caption([result.named_model]),
    )


def surprisal_plot(
    stimuli: Stimuli, results: Sequence[ModelBits], number: int, unit: Unit = "auto", leader: int = 0
) -> Plot:
    """By words, every model lines up. By tokens, only those that cut the sentence as the `leader` does."""
    by_tokens = _by_tokens(stimuli, number, unit)
    every = [(_token_steps if by_tokens else word_steps)(stimuli, each, number) for each in results]

    def cut(steps: list[Step]) -> list[str]:
        return [step.text.casefold() for step in steps if step.text != SYMBOLS[END]]

    drawn = [
        (each.named_model, steps)
        for each, steps in zip(results, every, strict=True)
        if cut(steps) == cut(every[leader])
    ]
    longest = max((steps for _, steps in drawn), key=len)
    lines: list[Line] = []
    marks: list[Mark] = []
    for named_model, all_steps in drawn:
        steps = all_steps[:_MOST_PLOTTED]
        lines.append(
            Line(
                np.arange(len(steps)),
                [step.bits for step in steps],
                label=named_model.label,
                style=named_model.style,
                keys=[step.key for step in steps],
                tips=[step.tip(named_model.label) for step in steps],
            )
        )
        for x in (x for x, step in enumerate(steps) if step.unknown):
            marks.append(Mark(x, steps[x].bits, "" if marks else "unknown", named_model.style))
    notes = []
    if len(longest) > _MOST_PLOTTED:
        notes.append(f"The first {_MOST_PLOTTED} are drawn.")
    if len(drawn) < len(results):
        notes.append("Models with other tokens are left out.")
    return Plot(
        lines,
        Axis(categories=[step.text for step in longest[:_MOST_PLOTTED]]),
        Axis("Surprisal (bits)"),
        marks=marks,
        title=f"Surprisal in {sentence_name(stimuli.texts[number])}",
        subtitle=" ".join(notes),
        caption=caption([named_model for named_model, _ in drawn]),
    )


def word_steps(stimuli: Stimuli, result: ModelBits, number: int) -> list[Step]:
    scores, own = result.scores, result.scores.tokens_of(number)
    owners, bits = scores.tokens.word[own.start : own.stop], scores.tokens.bits[own.start : own.stop]
    steps, words = [], stimuli.words_of(number)
    for word in words[:MOST_FACTORS]:
        places = np.flatnonzero(owners == word)
        key = result.key(stimuli, own[places[bits[places].argmax()]]) if len(places) else None
        spelling, unknown = float(scores.word_spelling_bits[word]), bool(scores.word_unknown[word])
        steps.append(Step(stimuli.words[word], float(scores.word_bits[word]), spelling, unknown, key))
    if len(words) <= MOST_FACTORS and not math.isnan(end := float(scores.end_bits[number])):
        steps.append(Step(SYMBOLS[END], end, 0, False, result.key(stimuli, own[-1])))
    return steps


def _token_steps(stimuli: Stimuli, result: ModelBits, number: int) -> list[Step]:
    tokens, own, steps = result.scores.tokens, result.scores.tokens_of(number)[:MOST_FACTORS], []
    for position, name in zip(own, token_names(result, own), strict=True):
        key, spelling = result.key(stimuli, position), float(tokens.spelling_bits[position])
        if key or tokens.ids[position] != END:
            bits = float(tokens.bits[position]) + spelling if key else math.nan
            steps.append(Step(name, bits, spelling, bool(tokens.ids[position] == UNK), key))
    return steps


def _by_tokens(stimuli: Stimuli, number: int, unit: Unit) -> bool:
    """A sentence in a script without spaces would be one word."""
    if unit != "auto":
        return unit == "tokens"
    words = stimuli.words_of(number)[:20]
    return any(sum(map(unspaced, stimuli.words[word][:20])) > 4 for word in words)
