"""Maxent on words, beside a language model for each class."""

from dataclasses import dataclass
from typing import ClassVar

from lmexplorer.gui.views.labs.application import TrainingPage
from lmexplorer.text import catalogue
from lmexplorer.text.loading import Source
from lmexplorer.topics.labs.classifying.figures import ClassifyingView, figure
from lmexplorer.topics.labs.classifying.lab import Classifying, train
from lmexplorer.topics.labs.held_out import example


@dataclass(frozen=True)
class Options(Classifying, ClassifyingView):
    pass


class ClassifyingPage(TrainingPage[Options]):
    name = "labs/classifying"
    title = "Classifying"
    help = "Sort texts by maxent on words, and by one language model for each class."
    settings_type = Classifying
    train, draw = staticmethod(train), staticmethod(figure)
    examples: ClassVar = {
        "Topics (model-written)": example("topics.csv"),
        "State of the Union, by party": Source(key=catalogue.FIRST),
    }
    downloads = ("brown",)
