"""Four taggers side by side."""

from dataclasses import dataclass
from typing import ClassVar

from lmexplorer.gui.views.labs.application import TrainingPage
from lmexplorer.topics.labs.held_out import example
from lmexplorer.topics.labs.tagging.figures import TaggingView, figure
from lmexplorer.topics.labs.tagging.lab import Tagging, train


@dataclass(frozen=True)
class Options(Tagging, TaggingView):
    pass


class TaggingPage(TrainingPage[Options]):
    name = "labs/tagging"
    title = "Tagging"
    help = "Parts of speech or entities by a baseline, an HMM, maxent and a CRF."
    settings_type = Tagging
    train, draw = staticmethod(train), staticmethod(figure)
    examples: ClassVar = {
        "Parts of speech (model-labelled)": example("parts-of-speech.txt"),
        "Entities (model-labelled)": example("entities.txt"),
    }
    downloads = ("ud-ewt", "conll2002-es", "conll2002-nl", "brown")
