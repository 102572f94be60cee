"""The picture of the Keystrokes page."""

from lmexplorer.api.arguments import Models, checked_corpus, named_models
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Plot
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.keyboard import keystrokes_figure


def keystrokes(models: Models, corpus: Corpus, *, monitor: Monitor = SILENT, **options: object) -> Plot:
    """Keys saved on a corpus's test text, by the number of suggestions. Options: `characters`, `learn`."""
    chosen = keystrokes_figure.KeystrokesOptions.parse(options)
    return keystrokes_figure.keystrokes(named_models(models), checked_corpus(corpus), chosen, monitor)
