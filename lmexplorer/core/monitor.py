"""How long work reports its progress and learns that it has been cancelled."""

from __future__ import annotations


class Monitor:
    """Listens to a job. This one ignores everything; the command line and the workers override it."""

    def progress(self, fraction: float, message: str = "") -> None:
        """Report how much is done. Call it often: this is where `Cancelled` is raised."""

    def notice(self, message: str) -> None:
        """Tell the user of a choice made on their behalf, such as a fallback."""

    def publish(self, partial: object) -> None:
        """Hand over a partial result: a point of a curve or a sweep, or a checkpoint."""

    def part(self, start: float, end: float) -> Monitor:
        """A monitor for the stage that takes this one from `start` to `end`."""
        return Stage(self, start, end)

    def step(self, number: int, count: int) -> Monitor:
        """The `part` for one of `count` equal steps, numbered from 0."""
        return self.part(number / count, (number + 1) / count)


class Stage(Monitor):
    """Passes everything on, with progress scaled to a stretch of the whole."""

    def __init__(self, whole: Monitor, start: float = 0.0, end: float = 1.0) -> None:
        self.whole, self.start, self.end = whole, start, end

    def progress(self, fraction: float, message: str = "") -> None:
        self.whole.progress(self.start + fraction * (self.end - self.start), message)

    def notice(self, message: str) -> None:
        self.whole.notice(message)

    def publish(self, partial: object) -> None:
        self.whole.publish(partial)


class ProgressOnly(Stage):
    """For training a model on the way to something else, which its notices and checkpoints are not about."""

    def notice(self, message: str) -> None:
        pass

    def publish(self, partial: object) -> None:
        pass


class NoticeList(Stage):
    """Passes everything on, and keeps the notices."""

    def __init__(self, whole: Monitor) -> None:
        super().__init__(whole)
        self.notices: list[str] = []

    def notice(self, message: str) -> None:
        self.notices.append(message)
        super().notice(message)


SILENT = Monitor()
