"""A lab's training as an experiment, whose one point is the trained model with its report."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, Self, TypeVar, cast

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.store import Record
from lmexplorer.text.loading import Source
from lmexplorer.topics.labs.classifying import lab as classifying
from lmexplorer.topics.labs.classifying.lab import ScoredClassifiers
from lmexplorer.topics.labs.classifying.settings import ClassifyingSettings
from lmexplorer.topics.labs.held_out import HeldOutSettings
from lmexplorer.topics.labs.report import ModelT, TrainedLab
from lmexplorer.topics.labs.tagging import lab as tagging
from lmexplorer.topics.labs.tagging.taggers import Taggers
from lmexplorer.topics.labs.transliteration import lab as transliteration
from lmexplorer.topics.labs.transliteration.model import Transliterator
from lmexplorer.topics.measurements import Plan, PlanInputs

LabSettingsT = TypeVar("LabSettingsT", bound=HeldOutSettings)


@dataclass(frozen=True)
class LabPlan(Plan[TrainedLab[ModelT]], Generic[LabSettingsT, ModelT]):
    uses_corpus = False
    settings_type: ClassVar[type[HeldOutSettings]]

    settings: LabSettingsT
    source: Source | None
    """None for the user's own files once a project has been opened again, since it holds no paths."""

    @abstractmethod
    def train(self, source: Source, monitor: Monitor) -> TrainedLab[ModelT]: ...

    def run(self, inputs: PlanInputs, done: Sequence[TrainedLab[ModelT]], monitor: Monitor) -> None:
        if self.source is None:
            raise UserError(
                "A project does not keep where your files are. To train again, choose them again."
            )
        if not done:
            monitor.publish(self.train(self.source, monitor))

    def record(self) -> Record:
        key = self.source.key if self.source and not self.source.test else None
        return {"settings": self.settings.values(), "key": key}

    @classmethod
    def restore(cls, record: Record) -> Self:
        settings = cast(LabSettingsT, cls.settings_type.parse(record["settings"]))
        return cls(settings, Source(key=record["key"]) if record["key"] else None)

    def point_record(self, point: TrainedLab[ModelT]) -> Record:
        return point.record()


class ClassifyingPlan(LabPlan[ClassifyingSettings, ScoredClassifiers]):
    kind = "classifying"
    settings_type = ClassifyingSettings

    def train(self, source: Source, monitor: Monitor) -> TrainedLab[ScoredClassifiers]:
        return classifying.train(source, self.settings, monitor)

    def restore_point(self, record: Record) -> TrainedLab[ScoredClassifiers]:
        return TrainedLab.restore(ScoredClassifiers, record)


class TaggingPlan(LabPlan[tagging.TaggingSettings, Taggers]):
    kind = "tagging"
    settings_type = tagging.TaggingSettings

    def train(self, source: Source, monitor: Monitor) -> TrainedLab[Taggers]:
        return tagging.train(source, self.settings, monitor)

    def restore_point(self, record: Record) -> TrainedLab[Taggers]:
        return TrainedLab.restore(Taggers, record)


class TransliterationPlan(LabPlan[transliteration.TransliterationSettings, Transliterator]):
    kind = "transliteration"
    settings_type = transliteration.TransliterationSettings

    def train(self, source: Source, monitor: Monitor) -> TrainedLab[Transliterator]:
        return transliteration.train(source, self.settings, monitor)

    def restore_point(self, record: Record) -> TrainedLab[Transliterator]:
        return TrainedLab.restore(Transliterator, record)
