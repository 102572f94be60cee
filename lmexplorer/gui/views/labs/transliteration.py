"""Spelling Latin letters in another script."""

from dataclasses import dataclass
from typing import ClassVar

from lmexplorer.gui.views.labs.training import LearningLabPage
from lmexplorer.topics.examples import example
from lmexplorer.topics.labs.plans import TransliterationPlan
from lmexplorer.topics.labs.report import TrainedLab
from lmexplorer.topics.labs.transliteration.figures import TransliterationView, figure
from lmexplorer.topics.labs.transliteration.lab import TransliterationSettings
from lmexplorer.topics.labs.transliteration.model import SCRIPTS, Transliterator


@dataclass(frozen=True)
class TransliterationOptions(TransliterationSettings, TransliterationView):
    pass


class TransliterationPage(LearningLabPage[TransliterationOptions, Transliterator]):
    name = "labs/transliteration"
    title = "Transliteration"
    plan_type = TransliterationPlan
    examples: ClassVar = {f"{script.title()} (model-written)": example(f"{script}.tsv") for script in SCRIPTS}
    folders = False

    def draw(self, trained: TrainedLab[Transliterator]) -> None:
        self.compute(figure, trained, self.options)
