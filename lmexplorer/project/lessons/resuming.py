"""Where a student was in a lesson's file. Their project keeps it, so that opening that goes on from there."""

from collections.abc import Sequence
from pathlib import Path

from lmexplorer.project.project import Project

_STATE = "lesson"


def keep_place(project: Project, file: Path, step_index: int) -> None:
    """Only the file's name is kept, so that a project cannot point to any place that it likes."""
    project.views[_STATE] = {"file": file.name, "step": step_index}


def forget_place(project: Project) -> None:
    project.views.pop(_STATE, None)


def lesson_name(project: Project) -> str:
    """Empty unless the project was saved during a lesson."""
    return Path(str(project.views.get(_STATE, {}).get("file", ""))).name


def kept_step(project: Project, file: Path, steps: int) -> int:
    """The first, unless the project was saved during this lesson."""
    step = project.views.get(_STATE, {}).get("step")
    if lesson_name(project) == file.name and isinstance(step, int) and 0 <= step < steps:
        return step
    return 0


def find_lesson(project: Project, recent: Sequence[Path]) -> Path | None:
    """Beside the project, or else among the files that were opened lately."""
    name = lesson_name(project)
    beside = [project.path.parent / name] if project.path else []
    return next((path for path in (*beside, *recent) if path.name == name and path.is_file()), None)
