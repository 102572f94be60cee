"""A scored text close up: its sentences, its tokens, and one token's rivals."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress, islice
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
_UNKNOWN_NAMED = 2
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


def spelt(scored: Scored, position: int) -> str:
    """A token, even if the model does not know it."""
    return scored.part.text.types[scored.part.tokens()[position]]


def beginning(scored: Scored, sentence: int, tokens: int) -> str:
    """The first tokens of a sentence, as it was written."""
    return quote(scored.part.written[sentence], scored.part.spans(sentence)[:tokens])


def _as_written(scored: Scored, sentences: Iterable[int]) -> Iterator[str]:
    """Each token of some sentences with its own capitals and typography. One that is blank has its name."""
    for sentence in sentences:
        string = scored.part.written[sentence]
        for start, stop, token in scored.part.spans(sentence):
            yield string[start:stop].strip() or token
        yield SYMBOLS[END]


def _follows_closely(scored: Scored, sentences: Iterable[int]) -> Iterator[bool]:
    """For each token of some sentences, whether it is written with no space before it."""
    for sentence in sentences:
        string, last_stop = scored.part.written[sentence], -1
        for start, stop, _ in scored.part.spans(sentence):
            piece = string[start:stop]
            has_own_space = piece[:1].isspace() and not piece.isspace()
            yield start <= last_stop and not has_own_space
            last_stop = stop
        yield False


def _unknown_words(scored: Scored, sentence: int) -> str:
    """The first few."""
    ids = scored.ids[scored.starts[sentence] : scored.starts[sentence + 1]]
    words = list(dict.fromkeys(compress(_as_written(scored, [sentence]), ids == UNK)))
    return ", ".join(words[:_UNKNOWN_NAMED]) + (", …" if len(words) > _UNKNOWN_NAMED else "")


def _sentence_at(scored: Scored, position: int) -> int:
    return int(np.searchsorted(scored.starts, position, side="right")) - 1


def context_of(scored: Scored, position: int) -> str:
    """The sentence up to a token, as a user would type it."""
    sentence = _sentence_at(scored, position)
    return beginning(scored, sentence, position - int(scored.starts[sentence]))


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
    hardest = [start + int(np.nanargmax(scored.surprisals[start:stop])) for start, stop in spans]
    sentences = [
        beginning(scored, sentence, _LONGEST_SENTENCE) + ("…" if stop - 1 > start + _LONGEST_SENTENCE else "")
        for sentence, (start, stop) in zip(chosen.tolist(), spans, strict=True)
    ]
    overall = f"perplexity {with_and_without(scored.score)}"
    if scored.codes and not scored.score.zero:
        overall = f"{formats.bits(scored.score.bits_per_character)} bits per character and {overall}"
    return Table(
        [
            Column("Sentence", sentences),
            Column(
                "Bits per token",
                scored.sentence_surprisals()[chosen],
                "bits",
                help="With the spelling of the unknown tokens.",
            ),
            Column("Tokens", scored.sentence_tokens[chosen], "count"),
            Column(
                "Unknown",
                [_unknown_words(scored, sentence) for sentence in chosen.tolist()],
                help="The tokens that the model reads as <unk>.",
                align="right",
            ),
            Column(
                "Hardest",
                [spelt(scored, at) for at in hardest],
                help="The token that was least expected. Click a row to see why.",
                align="right",
            ),
        ],
        title=f"{text.label}: the {len(chosen)} {'most' if worst else 'least'} surprising sentences "
        f"for {named_model.label}",
        subtitle=f"The whole text has {overall}."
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
        found = ranks(named_model.model, scored.ids, scored.document_starts, at, monitor)
        values = np.where(np.isnan(surprisals), np.nan, found)
        label, limits = "Rank", (1, max(named_model.model.vocabulary.size, 2))
        title = f"{text.label}: rank under {named_model.label}"
    elif colour == "difference":
        rival, other = model_scores[1]
        with np.errstate(invalid="ignore"):
            values = other.surprisals[at] - surprisals
        label, limits, styles = "Bits saved", (-5, 5), (rival.style, named_model.style)
        title = f"{text.label}: where {named_model.label} does better than {rival.label}"

    def tip(word: str, position: int, value: float) -> str:
        is_unknown = scored.ids[position] == UNK
        lines = [f"{word} (unknown, so read as <unk>)" if is_unknown else word]
        for each in model_scores:
            spelling = each.scored.spelling[position]
            bits = each.scored.surprisals[position] - spelling
            lines.append(
                f"{each.named_model.label}: P = {formats.probability(2**-bits)}, {formats.bits(bits)} bits"
                + (f", and {formats.bits(spelling)} to spell it" if is_unknown else "")
            )
        if colour == "rank" and not is_unknown:
            lines.append(f"Rank {shown(value, 'count')}")
        return "\n".join([*lines, "Click to see why"])

    cells: list[tuple[str, float, TokenKey | None, str]] = []
    unknown, joined = [], []
    numbers = range(sentence or 0, sentences)
    words = islice(zip(_as_written(scored, numbers), _follows_closely(scored, numbers), strict=True), len(at))
    for (word, is_joined), position, value in zip(words, at.tolist(), values.tolist(), strict=True):
        is_scored = not np.isnan(scored.surprisals[position])
        if scored.ids[position] == UNK:
            unknown.append(len(cells))
        if is_joined and is_scored:
            joined.append(len(cells))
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
        spaced=bool(scored.part.text.tokenizer.separator),
        joined=joined,
        unknown=unknown,
        keys=keys,
        tips=tips,
        title=title,
        subtitle=f"{stretch}. Underlined tokens are unknown, and pay for their spelling."
        if unknown
        else stretch,
        whole=partial(coloured_text, text, model_scores, None, colour) if is_part else None,
        caption=caption([each.named_model for each in model_scores]),
    )


def rivals_plot(
    named_model: NamedModel, context: Ints, actual: int, word: str, monitor: Monitor = SILENT
) -> Plot:
    """What the model expected where the token `actual` stands. `word` is that token as the text spells it."""
    model = named_model.model
    p: Floats = model.distribution(context)
    drawn = list(dict.fromkeys([*likeliest(p, _RIVALS, np.flatnonzero(p)).tolist(), actual]))
    bars = Bars(
        p[drawn],
        texts=[formats.probability(value) for value in p[drawn]],
        styles=[HIGHLIGHT if each == actual else named_model.style for each in drawn],
        keys=[Probability(named_model, context, each) for each in drawn],
    )
    rank = ranks(
        model, np.r_[context, actual].astype(context.dtype), np.zeros(1, int), np.array([len(context)])
    )[0]
    verdict = f"has rank {rank:,.0f}" if np.isfinite(rank) else "has no probability"
    return Plot(
        [bars],
        Axis("Probability"),
        Axis(categories=model.vocabulary.decode(drawn)),
        title=f"“{word}” is unknown" if actual == UNK else f"“{word}” {verdict}",
        subtitle="It is read as <unk>, and spelt out." if actual == UNK else "",
        caption=caption([named_model]),
    )
