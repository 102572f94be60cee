"""Keystrokes saved against the number of suggestions."""

from collections.abc import Sequence
from dataclasses import dataclass

from lmexplorer.core import formats
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Axis, Line, Plot, Rule
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.keyboard.simulator import Keystrokes, simulate_each, written
from lmexplorer.topics.named_model import NamedModel, caption

COUNTS = (1, 2, 3, 5, 7, 10)
_CHARACTERS, _CHARACTERS_IF_PRETRAINED = 2000, 200
_PARTS = {
    "test": "the test text.",
    "dev": "the dev text, as the corpus has no test text. Models may have been tuned on it.",
    "train": "the training text, as nothing is held out. Expect to save less on new text.",
}
"""The parts of a corpus that may be typed, in order of preference."""


@dataclass(frozen=True)
class KeystrokesOptions(Settings):
    characters: int | None = setting(
        None,
        f"How much of the text is typed. More is steadier, and slower. Auto is {_CHARACTERS:,}, or "
        f"{_CHARACTERS_IF_PRETRAINED} beside a pretrained model.",
        low=100,
        high=100_000,
    )
    learn: bool = setting(True, "Learn from the text as it is typed, as the pane does.")


def _sample(corpus: Corpus, characters: int) -> tuple[str, str]:
    """The beginning of the first part that the corpus has, and what to call that part."""
    name = next(name for name in _PARTS if len(corpus.ids(name)))
    part = corpus.parts[name]
    text = written(part.text, part.tokens()[:characters])
    whole_words = text[: characters + 1].rpartition(" ")[0] if len(text) > characters else text
    return whole_words or text[:characters], _PARTS[name]


def _tip(named_model: NamedModel, count: int, result: Keystrokes) -> str:
    keys = f"{formats.count(result.keys)} keys for {formats.count(result.characters)} characters"
    return f"{named_model.label}, {count} offered\n{formats.percent(result.savings)} saved: {keys}"


def keystrokes(
    named_models: Sequence[NamedModel], corpus: Corpus, options: KeystrokesOptions, monitor: Monitor = SILENT
) -> Plot:
    """Publishes the plot so far after each model but the last. Pretrained models, which are slow, go last."""
    is_slow = any(each.model.is_pretrained for each in named_models)
    text, part = _sample(
        corpus, options.characters or (_CHARACTERS_IF_PRETRAINED if is_slow else _CHARACTERS)
    )
    subtitle = f"Typing the first {formats.count(len(text))} characters of {part}"
    results: list[list[Keystrokes]] = [[] for _ in named_models]
    turns = sorted(range(len(named_models)), key=lambda n: named_models[n].model.is_pretrained)
    for turn, n in enumerate(turns):
        if turn:
            so_far = f"{subtitle} {named_models[n].label} is still typing…"
            monitor.publish(_plot(named_models, results, so_far, options.learn))
        stage = monitor.step(turn, len(turns))
        results[n] = simulate_each(named_models[n].model, text, COUNTS, options.learn, stage)
    return _plot(named_models, results, subtitle, options.learn)


def _line(named_model: NamedModel, results: list[Keystrokes]) -> Line:
    tips = [_tip(named_model, count, result) for count, result in zip(COUNTS, results, strict=True)]
    savings = [result.savings for result in results]
    return Line(COUNTS, savings, label=named_model.label, style=named_model.style, tips=tips)


def _plot(
    named_models: Sequence[NamedModel], results: list[list[Keystrokes]], subtitle: str, learn: bool
) -> Plot:
    """A model that has no results yet is left out."""
    lines = [_line(each, found) for each, found in zip(named_models, results, strict=True) if found]
    ceilings = [found[0].ceiling for found in results if found]
    if max(ceilings) < 0.01:
        subtitle += " Its words are single characters, so a suggestion saves nothing."
    lowest = min(min(line.y) for line in lines)
    return Plot(
        lines,
        x=Axis("Suggestions offered at each key", integer=True),
        y=Axis(
            "Keystrokes saved", percent=True, limits=(max(lowest - 0.05, 0), min(max(ceilings) + 0.05, 1))
        ),
        rules=[
            Rule("y", max(ceilings), f"Ceiling {formats.percent(max(ceilings))}: one key for each known word")
        ],
        title="Keystrokes saved by taking every right suggestion",
        subtitle=subtitle,
        caption=f"{caption(named_models)} A letter, a space and a selection cost one key each; a selection "
        f"adds the space. Learning is {'on' if learn else 'off'}.",
    )
