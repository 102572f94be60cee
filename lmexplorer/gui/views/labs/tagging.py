"""Four taggers side by side."""

from dataclasses import dataclass
from typing import ClassVar

from lmexplorer.gui.views.labs.training import LearningLabPage
from lmexplorer.topics.examples import example
from lmexplorer.topics.labs.plans import TaggingPlan
from lmexplorer.topics.labs.report import TrainedLab
from lmexplorer.topics.labs.tagging.figures import TaggingView, figure
from lmexplorer.topics.labs.tagging.lab import TaggingSettings
from lmexplorer.topics.labs.tagging.taggers import Taggers


@dataclass(frozen=True)
class TaggingOptions(TaggingSettings, TaggingView):
    pass


class TaggingPage(LearningLabPage[TaggingOptions, Taggers]):
    name = "labs/tagging"
    title = "Tagging"
    plan_type = TaggingPlan
    examples: ClassVar = {
        "Parts of speech (model-labelled)": example("parts-of-speech.txt"),
        "Entities (model-labelled)": example("entities.txt"),
    }
    downloads = ("ud-ewt", "conll2002-es", "conll2002-nl", "brown")

    def draw(self, trained: TrainedLab[Taggers]) -> None:
        self.compute(figure, trained, self.options)
