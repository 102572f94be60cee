"""What the window and a worker send each other through their pipe. Large values go in transfer files."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class StartJob:
    call_file: str
    """The transfer file that holds the function and its arguments."""
    prefix: Path
    """The start of the name of each transfer file that the job makes."""


@dataclass(frozen=True)
class CancelJob:
    pass


@dataclass(frozen=True)
class JobProgress:
    fraction: float
    message: str


@dataclass(frozen=True)
class JobNotice:
    message: str


@dataclass(frozen=True)
class PartialResult:
    file: str


@dataclass(frozen=True)
class JobDone:
    file: str | None
    """The transfer file that holds the result, unless the result is None."""


@dataclass(frozen=True)
class JobFailed:
    message: str
    traceback: str = ""
    """Given only for a bug, and not for bad input."""


FromWorker = JobProgress | JobNotice | PartialResult | JobDone | JobFailed
