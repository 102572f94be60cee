"""Spelling Latin letters in another script."""

from dataclasses import dataclass
from typing import ClassVar

from lmexplorer.apps.held_out import example
from lmexplorer.apps.transliteration.lab import Transliterating, train
from lmexplorer.apps.transliteration.model import SCRIPTS
from lmexplorer.figures.labs.transliteration import TransliterationView, figure
from lmexplorer.gui.views.labs.application import TrainingPage


@dataclass(frozen=True)
class Options(Transliterating, TransliterationView):
    pass


class TransliterationPage(TrainingPage):
    options_type, settings_type = Options, Transliterating
    train, draw = staticmethod(train), staticmethod(figure)
    examples: ClassVar = {f"{script.title()} (model-written)": example(f"{script}.tsv") for script in SCRIPTS}
    folders = False
