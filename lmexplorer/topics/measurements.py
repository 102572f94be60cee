"""Long work that yields its results a point at a time: its plan, and the points so far."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, Generic, Self, TypeVar

from lmexplorer.core.monitor import SILENT, Monitor, Stage
from lmexplorer.core.store import Record
from lmexplorer.models.base import Model
from lmexplorer.text.corpus import Corpus

PointT = TypeVar("PointT")


@dataclass(frozen=True)
class PlanInputs:
    """What a plan may draw on."""

    corpus: Corpus | None = None
    models: Mapping[str, Model] = field(default_factory=dict)
    """The trained models that the plan's `model_labels` asks for."""

    def required_corpus(self) -> Corpus:
        assert self.corpus is not None
        return self.corpus


@dataclass(frozen=True)
class CorpusCaption:
    """A plan publishes this if it divides the corpus in a way of its own."""

    text: str


class Plan(ABC, Generic[PointT]):
    """What to measure. A plan and its points are frozen dataclasses, and `asdict` saves them."""

    kind: ClassVar[str]
    """Its name in a saved project."""
    uses_corpus: ClassVar[bool] = True

    @abstractmethod
    def run(self, inputs: PlanInputs, done: Sequence[PointT], monitor: Monitor) -> None:
        """Publish each point that is not among those `done`."""

    @classmethod
    @abstractmethod
    def restore(cls, record: Record) -> Self: ...

    @abstractmethod
    def restore_point(self, record: Record) -> PointT: ...

    def record(self) -> Record:
        plan: Any = self
        return asdict(plan)

    def point_record(self, point: PointT) -> Record:
        saved: Any = point
        return asdict(saved)

    def model_labels(self) -> list[str]:
        """The models of the shelf that it builds on."""
        return []


PlanT = TypeVar("PlanT", bound=Plan[Any])


@dataclass(eq=False)
class Measurements(Generic[PlanT, PointT]):
    """What figures are drawn from."""

    plan: PlanT
    caption: str = ""
    """The corpus, as captions describe it."""
    points: list[PointT] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def add(self, published: PointT | CorpusCaption) -> None:
        if isinstance(published, CorpusCaption):
            self.caption = published.text
        else:
            self.points.append(published)

    def add_notice(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)


class _Collector(Stage):
    def __init__(self, whole: Monitor, measurements: Measurements[Any, Any]) -> None:
        super().__init__(whole)
        self.measurements = measurements

    def publish(self, partial: object) -> None:
        self.measurements.add(partial)

    def notice(self, message: str) -> None:
        if message not in self.measurements.notices:
            super().notice(message)
        self.measurements.add_notice(message)


def dev_is_held_out(corpus: Corpus) -> bool:
    """False if there is no dev text, or if `Corpus.with_dev` has let the training text stand in for it."""
    return len(corpus.dev) > 0 and corpus.dev is not corpus.train


def measure(
    plan: PlanT, corpus: Corpus, models: Mapping[str, Model] | None = None, monitor: Monitor = SILENT
) -> Measurements[PlanT, Any]:
    """Carry out a whole plan in this process, as a script or a command does."""
    measurements: Measurements[PlanT, Any] = Measurements(plan, corpus.describe())
    plan.run(PlanInputs(corpus, models or {}), [], _Collector(monitor, measurements))
    return measurements
