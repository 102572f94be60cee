"""Maxent on words, beside a language model for each class."""

from dataclasses import dataclass
from typing import ClassVar

from lmexplorer.gui.views.labs.training import LearningLabPage
from lmexplorer.text import catalogue
from lmexplorer.text.loading import Source
from lmexplorer.topics.labs.classifying.classifiers import Classifiers
from lmexplorer.topics.labs.classifying.figures import ClassifyingView, figure
from lmexplorer.topics.labs.classifying.lab import ClassifyingSettings
from lmexplorer.topics.labs.examples import example
from lmexplorer.topics.labs.plans import ClassifyingPlan
from lmexplorer.topics.labs.report import TrainedLab


@dataclass(frozen=True)
class ClassifyingOptions(ClassifyingSettings, ClassifyingView):
    pass


class ClassifyingPage(LearningLabPage[ClassifyingOptions, Classifiers]):
    name = "labs/classifying"
    title = "Classifying"
    help = "Sort texts by maxent on words, and by one language model for each class."
    plan_type = ClassifyingPlan
    examples: ClassVar = {
        "Topics (model-written)": example("topics.csv"),
        "State of the Union, by party": Source(key=catalogue.FIRST),
    }
    downloads = ("brown",)

    def draw(self, trained: TrainedLab[Classifiers]) -> None:
        self.compute(figure, trained, self.options)
