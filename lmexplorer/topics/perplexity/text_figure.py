"""A scored text close up: its sentences, its tokens, and one token's rivals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.palette import HIGHLIGHT
from lmexplorer.figures.spec import Axis, Bars, Column, Passage, Plot, Table, shown
from lmexplorer.models.likeliest import likeliest
from lmexplorer.models.score import perplexity_of
from lmexplorer.text.text import END, SYMBOLS, UNK, quote
from lmexplorer.topics.named_model import NamedModel, Probability, caption
from lmexplorer.topics.perplexity.curves_figure import with_and_without
from lmexplorer.topics.perplexity.scoring import Scored, ranks
from lmexplorer.topics.perplexity.texts import NamedText

Shading = Literal["surprisal", "rank", "difference"]

_WHOLE_SENTENCE = 6  # tokens
_LISTED = 100
_LONGEST_SENTENCE = 400  # tokens written in the list
_PAGE, _LONGEST_PAGE = 300, 3000  # tokens
_RIVALS = 4
_DEEPEST_BITS = 20


@dataclass(frozen=True)
class SentenceOptions(Settings):
    show: Literal["worst", "best"] = setting(
        "worst", "The most surprising sentences, or the least, by bits per token."
    )
    shortest: int | None = setting(
        None,
        "Leave out sentences of fewer tokens, </s> included. Auto leaves out fragments, such as headings, if "
        "there are enough sentences without them.",
        label="Fewest tokens",
        low=1,
        high=200,
        more=True,
    )


@dataclass(frozen=True)
class TokenOptions(Settings):
    colour: Literal["surprisal", "rank", "difference"] = setting(
        "surprisal",
        "Surprisal is −log₂ P. Rank is the token's place among the model's guesses. Difference compares the "
        "surprisals of two models.",
    )


class ModelScores(NamedTuple):
    """A model, with what it made of a text."""

    named_model: NamedModel
    scored: Scored


class TokenKey(NamedTuple):
    """The key of a token: a click shows it in its sentence, with its rivals and its working."""

    sentence: int
    position: int


def spelt(text: NamedText, scored: Scored, start: int, stop: int) -> list[str]:
    return [text.part.text.types[i] for i in scored.tokens[start:stop].tolist()]


def beginning(text: NamedText, sentence: int, tokens: int) -> str:
    """The first tokens of a sentence, as it was written."""
    return quote(text.part.written[sentence], text.part.spans(sentence)[:tokens])


def _as_written(text: NamedText, sentences: range) -> Iterator[str]:
    """Each token of some sentences with its own capitals and typography. One that is blank has its name."""
    for sentence in sentences:
        string = text.part.written[sentence]
        for start, stop, token in text.part.spans(sentence):
            yield string[start:stop].strip() or token
        yield SYMBOLS[END]


def _sentence_at(scored: Scored, position: int) -> int:
    return int(np.searchsorted(scored.starts, position, side="right")) - 1


def context_of(text: NamedText, scored: Scored, position: int) -> str:
    """The sentence up to a token, as a user would type it."""
    sentence = _sentence_at(scored, position)
    return beginning(text, sentence, position - int(scored.starts[sentence]))


def sentence_table(text: NamedText, scores: ModelScores, options: SentenceOptions) -> Table:
    """A row's key is its hardest token."""
    named_model, scored = scores
    worst = options.show == "worst"
    enough = np.count_nonzero(scored.sentence_tokens >= _WHOLE_SENTENCE) >= _LISTED
    shortest = options.shortest or (_WHOLE_SENTENCE if enough else 1)
    chosen = scored.ranked(worst, shortest, _LISTED)
    if not len(chosen):
        raise UserError(f"No sentence has {shortest} tokens or more.")
    spans = list(zip(scored.starts[chosen].tolist(), scored.starts[chosen + 1].tolist(), strict=True))
    bits = scored.sentence_bits[chosen] / scored.sentence_tokens[chosen]
    hardest = [start + int(np.nanargmax(scored.surprisals[start:stop])) for start, stop in spans]
    sentences = [
        beginning(text, sentence, _LONGEST_SENTENCE) + ("…" if stop - 1 > start + _LONGEST_SENTENCE else "")
        for sentence, (start, stop) in zip(chosen.tolist(), spans, strict=True)
    ]
    return Table(
        [
            Column("Sentence", sentences),
            Column("Perplexity", [*map(perplexity_of, bits)], "perplexity"),
            Column("Tokens", scored.sentence_tokens[chosen], "count"),
            Column("<unk>", [int((scored.ids[a:b] == UNK).sum()) for a, b in spans], "count"),
            Column(
                "Hardest",
                [spelt(text, scored, at, at + 1)[0] for at in hardest],
                help="The token that was least expected. Click a row to see why.",
                align="right",
            ),
        ],
        title=f"{text.label}: the {len(chosen)} {'most' if worst else 'least'} surprising sentences "
        f"for {named_model.label}",
        subtitle=f"The whole text has perplexity {with_and_without(scored.score)}."
        + (f" Sentences under {shortest} tokens are left out." if shortest > 1 else ""),
        caption=caption([named_model]),
        keys=[*map(TokenKey, chosen.tolist(), hardest)],
    )


def page_from(scored: Scored, sentence: int, step: int = 1) -> int:
    """The sentence that begins the next page, or with a `step` of -1 the one before."""
    found = int(np.searchsorted(scored.starts, scored.starts[sentence] + step * _PAGE))
    return int(np.clip(found if step > 0 else min(found, sentence - 1), 0, len(scored.starts) - 1))


def coloured_text(
    text: NamedText,
    model_scores: Sequence[ModelScores],
    sentence: int | None,
    colour: Shading,
    monitor: Monitor = SILENT,
) -> Passage:
    """A page of text from a sentence on, or for None the whole text.

    A difference needs the scores of two models, and anything else those of one.
    """
    named_model, scored = model_scores[0]
    sentences = len(scored.starts) - 1
    if sentence is None:
        at, stretch = np.arange(scored.starts[-1]), f"Sentences 1 to {sentences:,} of {sentences:,}"
    else:
        start, last = int(scored.starts[sentence]), page_from(scored, sentence)
        at = np.arange(start, min(scored.starts[last], start + _LONGEST_PAGE))
        stretch = f"Sentences {sentence + 1:,} to {last:,} of {sentences:,}"
        if at[-1] + 1 < scored.starts[last]:
            stretch += f", cut after {_LONGEST_PAGE:,} tokens"
    values = surprisals = scored.surprisals[at]
    label, limits, styles = "Surprisal (bits)", (0.0, float(_DEEPEST_BITS)), (HIGHLIGHT, HIGHLIGHT)
    title = f"{text.label}: surprisal under {named_model.label}"
    if colour == "rank":
        values = np.where(np.isnan(surprisals), np.nan, ranks(named_model.model, scored.ids, at, monitor))
        label, limits = "Rank", (1, max(named_model.model.vocabulary.size, 2))
        title = f"{text.label}: rank under {named_model.label}"
    elif colour == "difference":
        rival, other = model_scores[1]
        with np.errstate(invalid="ignore"):
            values = other.surprisals[at] - surprisals
        label, limits, styles = "Bits saved", (-5, 5), (rival.style, named_model.style)
        title = f"{text.label}: where {named_model.label} does better than {rival.label}"

    def tip(word: str, position: int, value: float) -> str:
        lines = [f"{word} (read as <unk>)" if scored.ids[position] == UNK else word]
        for each in model_scores:
            bits = each.scored.surprisals[position]
            lines.append(
                f"{each.named_model.label}: P = {formats.probability(2**-bits)}, {formats.bits(bits)} bits"
            )
        if colour == "rank":
            lines.append(f"Rank {shown(value, 'count')}")
        return "\n".join([*lines, "Click to see why"])

    cells: list[tuple[str, float, TokenKey | None, str]] = []
    words = islice(_as_written(text, range(sentence or 0, sentences)), len(at))
    for word, position, value in zip(words, at.tolist(), values.tolist(), strict=True):
        is_scored = not np.isnan(scored.surprisals[position])
        if is_scored and sentence is None:  # for an export, where nothing is pointed at
            cells.append((word, value, None, ""))
        elif is_scored:
            key = TokenKey(_sentence_at(scored, position), position)
            cells.append((word, value, key, tip(word, position, value)))
        if scored.ids[position] == END:
            cells.append(("\n", np.nan, None, ""))
    tokens, shades, keys, tips = zip(*cells, strict=True)
    is_part = len(at) < scored.starts[-1]
    return Passage(
        tokens,
        shades,
        label=label,
        limits=limits,
        log=colour == "rank",
        styles=styles,
        spaced=bool(text.part.text.tokenizer.separator),
        keys=keys,
        tips=tips,
        title=title,
        subtitle=stretch,
        whole=partial(coloured_text, text, model_scores, None, colour) if is_part else None,
        caption=caption([each.named_model for each in model_scores]),
    )


def rivals_plot(
    named_model: NamedModel, ids: Ints, position: int, word: str, monitor: Monitor = SILENT
) -> Plot:
    """What the model expected where a token stands. `word` is that token as the text spells it."""
    model, context, actual = named_model.model, ids[:position], int(ids[position])
    p: Floats = model.distribution(context)
    drawn = list(dict.fromkeys([*likeliest(p, _RIVALS, np.flatnonzero(p)).tolist(), actual]))
    bars = Bars(
        p[drawn],
        texts=[formats.probability(value) for value in p[drawn]],
        styles=[HIGHLIGHT if each == actual else named_model.style for each in drawn],
        keys=[Probability(named_model, context, each) for each in drawn],
    )
    rank = ranks(model, ids, np.array([position]))[0]
    return Plot(
        [bars],
        Axis("Probability"),
        Axis(categories=model.vocabulary.decode(drawn)),
        title=f"“{word}” has " + (f"rank {rank:,.0f}" if np.isfinite(rank) else "no probability"),
        subtitle="It is unknown, so read as <unk>." if actual == UNK else "",
        caption=caption([named_model]),
    )
