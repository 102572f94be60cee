"""The part of a page that draws: its canvases, and the job behind each."""

from collections.abc import Callable
from typing import Any, overload

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from lmexplorer.core.monitor import SILENT
from lmexplorer.figures.column_choice import with_columns_hidden
from lmexplorer.figures.spec import Figure
from lmexplorer.gui.canvas.column_menu import HiddenColumns
from lmexplorer.gui.canvas.view import FigureView
from lmexplorer.gui.jobs import JobRunner
from lmexplorer.gui.services import Services
from lmexplorer.project.jobs import Args, Job, JobFunction, Result

_PROGRESS_DELAY_MS = 90


class CanvasPage(QWidget):
    """`BasePage` adds what a page is drawn from, and when."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services = services
        self.problem = ""
        """Why the last figure could not be made, if something went wrong."""
        self.hidden_columns = HiddenColumns(self)
        self._runners: dict[FigureView, JobRunner] = {}
        self._figure_stays = False
        self.canvas = self.new_canvas()
        self.aside: list[QWidget] = []
        """Widgets that make sense only beside a figure. They hide when a sentence takes its place."""
        # A quick answer replaces the old figure directly, with no flash of a progress bar between.
        self._progress_delay = QTimer(self, singleShot=True, interval=_PROGRESS_DELAY_MS)
        self._progress_delay.timeout.connect(self._show_waiting)

    def clicked(self, key: Any) -> None:
        """Called with the key of an item of any canvas."""
        raise NotImplementedError

    def figures(self) -> list[Figure]:
        """What is offered for export, the main figure first."""
        return self.figures_on_screen()

    def figures_on_screen(self) -> list[Figure]:
        return [figure for canvas in self._runners if canvas.isVisible() and (figure := canvas.figure())]

    def figures_to_export(self) -> list[Figure]:
        """Those, less the hidden columns: some are made for export alone, and never pass through a canvas."""
        hidden = self.hidden_columns.names
        return [with_columns_hidden(each, hidden) for each in self.figures()]

    def new_canvas(self) -> FigureView:
        canvas = FigureView(hidden_columns=self.hidden_columns)
        self._runners[canvas] = self.services.jobs.runner(self)
        canvas.clicked.connect(self.clicked)
        return canvas

    @overload
    def compute(
        self,
        function: JobFunction[*Args, Figure],
        *args: *Args,
        on: FigureView | None = None,
        at_once: bool = False,
    ) -> None: ...

    @overload
    def compute(
        self,
        function: JobFunction[*Args, Result],
        *args: *Args,
        then: Callable[[Result], object],
        partial: Callable[[Any], object] = ...,
        on: FigureView | None = None,
        at_once: bool = False,
    ) -> None: ...

    def compute(
        self,
        function: JobFunction[*Args, Any],
        *args: *Args,
        then: Callable[[Any], object] | None = None,
        partial: Callable[[Any], object] = lambda _: None,
        on: FigureView | None = None,
        at_once: bool = False,
    ) -> None:
        """Run `function(*args, monitor=...)` in a worker, and draw its figure or call `then` with its result.

        Each canvas has one job at a time, and shows its progress or its failure. The job is the main
        canvas's unless `on` names another, whose job outlasts `invalidate`. `partial` gets what the function
        publishes. Work that is known to take only milliseconds can be done `at_once`, with no worker.
        """
        canvas = on or self.canvas
        main = canvas is self.canvas

        def done(result: Any) -> None:
            (then or canvas.show_figure)(result)
            if main:
                self.computed()

        def progress(job: Job[Any]) -> None:
            if not main or not (self._figure_stays or self._progress_delay.isActive()):
                canvas.show_progress(f"{job.message or 'Working'}…", job.fraction)

        def failed(problem: str) -> None:
            if main:
                self.fail(problem)
            else:
                self.problem = problem
                canvas.show_message(problem)

        if at_once:
            self.cancel(canvas)
            done(function(*args, monitor=SILENT))
            return
        if not canvas.figure():
            canvas.show_progress()
        elif main and not self._figure_stays:
            self._progress_delay.start()
        self._runners[canvas].run(
            function, *args, done=done, failed=failed, progress=progress, partial=partial
        )

    def computed(self) -> None:
        """Called after the main canvas has had its result from `compute`."""

    @property
    def busy(self) -> bool:
        """Whether the main canvas is waiting for a result."""
        return self._runners[self.canvas].busy

    def cancel(self, canvas: FigureView) -> None:
        self._runners[canvas].cancel()

    def keep_figure(self) -> None:
        """Show no progress bar in place of the figure, until the next `invalidate`."""
        self._figure_stays = True

    def fail(self, problem: str) -> None:
        """Say why the figure could not be made."""
        self.problem = problem
        self.say(problem)

    def say(
        self, sentence: str, button: str | None = None, action: Callable[[], object] | None = None
    ) -> None:
        """Put a sentence in place of the figure."""
        self.canvas.show_message(sentence, button, action)
        for widget in self.aside:
            widget.hide()

    def clear_canvases(self) -> None:
        for canvas in self._runners:
            canvas.clear()
        self.say("")

    def invalidate(self) -> None:
        """Stop the main canvas's job, whose result is no longer wanted."""
        self._figure_stays = False
        self.cancel(self.canvas)
        self._progress_delay.stop()

    def _show_waiting(self) -> None:
        if self.busy:
            self.canvas.show_progress()
