"""What the typing pane offers, and the keys that it saves."""

import os

from lmexplorer.api.arguments import checked_model, parted_options
from lmexplorer.api.labs import TransliterationResult
from lmexplorer.core.errors import require_type
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Column, Table
from lmexplorer.models.base import Model
from lmexplorer.models.inputs import text_of_file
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
    model: Model, text: str | os.PathLike[str], *, monitor: Monitor = SILENT, **settings: object
) -> Keystrokes:
    """Type a string, or the file or folder at a `Path`, and take each word as soon as it is offered.

    Settings: `suggestions`, `learn`, and for a file `encoding`, `format` and `column`.
    """
    require_type("text", text, str | os.PathLike, "a string or a Path")
    file_options, others = parted_options(settings)
    chosen, vocabulary = SimulationSettings.parse(others), checked_model(model).vocabulary
    if isinstance(text, str):
        tokenized = tokenize(text, vocabulary.reading)
    else:
        tokenized = text_of_file(text, vocabulary, file_options, monitor.part(0, 0.01))
    return simulate(model, written(tokenized, tokenized.tokens), chosen, monitor)
