"""What a lab's training gives: a model and a report. They are saved, so they name files without paths."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Generic, Protocol, Self, TypeVar

from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import Monitor, Stage
from lmexplorer.core.store import Record
from lmexplorer.text.loading import Source
from lmexplorer.topics.examples import title_of
from lmexplorer.topics.labs.evaluation import Evaluation
from lmexplorer.topics.labs.held_out import Division, HeldOutSettings


class LabModel(Protocol):
    def state(self) -> Record: ...

    @classmethod
    def restore(cls, state: Record) -> Self: ...


ModelT = TypeVar("ModelT", bound=LabModel)


@dataclass(frozen=True, eq=False)
class LabReport:
    data_name: str
    sizes: str
    """How many examples were learned from and held out, in words."""
    caption: str
    notices: list[str]
    evaluation: Evaluation


@dataclass(frozen=True, eq=False)
class TrainedLab(Generic[ModelT]):
    model: ModelT
    report: LabReport

    def record(self) -> Record:
        return {"model": self.model.state(), "report": asdict(self.report)}

    @classmethod
    def restore(cls, model_type: type[ModelT], record: Record) -> Self:
        report = record["report"] | {"evaluation": Evaluation(**record["report"]["evaluation"])}
        return cls(model_type.restore(record["model"]), LabReport(**report))


class NoticeKeeper(Stage):
    """A monitor that keeps the notices of a training for its report, with file names in place of paths."""

    def __init__(self, whole: Monitor, source: Source) -> None:
        super().__init__(whole)
        self.notices: list[str] = []
        self._paths: set[str] = set()
        self.hide_paths([*source.paths, source.test] if source.test else source.paths)

    def hide_paths(self, paths: Iterable[PathLike]) -> None:
        for path in paths:
            forms = (str(path), str(Path(path)), str(Path(path).resolve()))
            self._paths.update(form for form in forms if len(Path(form).parts) > 1)

    def notice(self, message: str) -> None:
        for path in sorted(self._paths, key=len, reverse=True):
            message = message.replace(path, Path(path).name)
        if message not in self.notices:
            self.notices.append(message)
            super().notice(message)


def make_report(
    source: Source,
    settings: HeldOutSettings,
    division: Division[Any],
    noun: str,
    notices: list[str],
    evaluation: Evaluation,
    described: str = "",
) -> LabReport:
    """The caption lists the settings, unless they are `described`."""
    sizes = f"{len(division.training):,} {noun} to learn from, {len(division.held_out):,} held out"
    tested = f" ({Path(source.test).name})" if source.test and division.from_test_set else ""
    chosen = ", ".join(
        f"{name.replace('_', ' ')} {value}"
        for name, value in settings.values().items()
        if value is not None and name != "share"  # the sizes tell the share
    )
    caption = f"{title_of(source)}: {sizes}{tested}; {described or chosen}."
    return LabReport(source.name, sizes, caption, notices, evaluation)
