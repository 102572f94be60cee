"""Spelling Latin letters in another script."""

from dataclasses import dataclass
from typing import ClassVar

from lmexplorer.gui.views.labs.application import TrainingPage
from lmexplorer.topics.labs.held_out import example
from lmexplorer.topics.labs.transliteration.figures import TransliterationView, figure
from lmexplorer.topics.labs.transliteration.lab import Transliterating, train
from lmexplorer.topics.labs.transliteration.model import SCRIPTS


@dataclass(frozen=True)
class Options(Transliterating, TransliterationView):
    pass


class TransliterationPage(TrainingPage[Options]):
    name = "labs/transliteration"
    title = "Transliteration"
    help = "Learn to spell Latin letters in another script from pairs of words."
    settings_type = Transliterating
    train, draw = staticmethod(train), staticmethod(figure)
    examples: ClassVar = {f"{script.title()} (model-written)": example(f"{script}.tsv") for script in SCRIPTS}
    folders = False
