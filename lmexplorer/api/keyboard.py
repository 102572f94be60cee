"""What the typing pane offers, and the keys that it saves."""

import os

from lmexplorer.api.arguments import checked_model
from lmexplorer.api.labs import TransliterationResult
from lmexplorer.core.errors import require_type
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Column, Table
from lmexplorer.models.base import Model
from lmexplorer.text.readers.sources import read_text
from lmexplorer.text.tokenize import tokenize
from lmexplorer.topics.keyboard import abbreviations
from lmexplorer.topics.keyboard.simulator import Keystrokes, SimulationSettings, simulate, written
from lmexplorer.topics.keyboard.suggester import Suggester
from lmexplorer.topics.labs.transliteration.model import for_script


def suggest(
    model: Model, text: str = "", suggestions: int = 5, *, script: str | TransliterationResult | None = None
) -> Table:
    """The words that the pane offers after `text`, whose last word may be unfinished.

    With a `script` ("bengali", "hindi" or a result of `transliterate`), that word is spelt in it.
    """
    require_type("text", text, str, "a string")
    suggester = Suggester(checked_model(model))
    if isinstance(script, TransliterationResult):
        suggester.script = script.trained.model
    elif script is not None:
        suggester.script = for_script(script)
    suggester.move(text)
    found = suggester.suggestions(SimulationSettings(suggestions).suggestions)
    words = Column("Word", [each.text for each in found])
    probabilities = Column("Probability", [float(each.probability) for each in found], "probability")
    return Table([words, probabilities], title="Suggestions")


def expand_abbreviations(model: Model, line: str, *, monitor: Monitor = SILENT) -> str:
    """The likeliest reading of a line whose words are cut short, such as "I ha reac saf"."""
    require_type("line", line, str, "a string")
    return abbreviations.expand(checked_model(model), [], "", line, monitor)


def keystrokes(
    model: Model,
    text: str | os.PathLike[str],
    *,
    format: str = "auto",
    encoding: str | None = None,
    column: str | None = None,
    monitor: Monitor = SILENT,
    **settings: object,
) -> Keystrokes:
    """Type a string, or the file or folder at a `Path`, and take each word as soon as it is offered.

    Settings: `suggestions`, `learn`.
    """
    require_type("text", text, str | os.PathLike, "a string or a Path")
    chosen = SimulationSettings.parse(settings)
    reading = checked_model(model).vocabulary.reading.for_other_files()
    reading = reading.replace(format=format, encoding=encoding, column=column)
    tokenized = (
        tokenize(text, reading) if isinstance(text, str) else read_text(text, reading, monitor.part(0, 0.01))
    )
    return simulate(model, written(tokenized, tokenized.tokens), chosen, monitor)
