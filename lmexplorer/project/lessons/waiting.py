"""What a step's numbers are waiting for, in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass

from lmexplorer.project.project import ShelfEntry


@dataclass(frozen=True)
class Wait:
    text: str
    fraction: float = 0
    """How much of the work is done."""


def wait_for_models(entries: Sequence[ShelfEntry]) -> Wait | None:
    """For the first of these that is being trained or read. None if none is."""
    for entry in entries:
        if job := entry.job:
            if not entry.imported:
                verb = "train"
            elif job.message.startswith("Downloading"):
                verb = "download"
            else:
                verb = "load"
            return Wait(f"Waiting for “{entry.label}” to {verb}: {job.fraction:.0%} done.", job.fraction)
    return None
