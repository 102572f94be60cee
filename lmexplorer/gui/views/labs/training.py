"""A page that learns from examples: a bundled list, a corpus of the catalogue, or the user's files."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Generic

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from lmexplorer.core import formats
from lmexplorer.gui.dialogs.files import choose_files
from lmexplorer.gui.views.experiment_controls import ExperimentControls
from lmexplorer.gui.views.page import NothingToShow, OptionsT
from lmexplorer.gui.views.trial_page import TrialPage
from lmexplorer.gui.widgets.parts import tip
from lmexplorer.project.experiment import Experiment
from lmexplorer.project.lessons.scene import PageInputs
from lmexplorer.text import catalogue
from lmexplorer.text.loading import Source
from lmexplorer.topics.labs.held_out import HeldOutSettings
from lmexplorer.topics.labs.plans import LabPlan
from lmexplorer.topics.labs.report import ModelT, TrainedLab
from lmexplorer.topics.labs.report_figures import scores

LabRun = Experiment[LabPlan[Any, Any], TrainedLab[Any]]


class LearningLabPage(TrialPage[OptionsT], Generic[OptionsT, ModelT]):
    """The project keeps the last training on the user's own data, as an experiment.

    While `state["example"]` names one of `examples`, that is shown instead. It is quick to train again, so
    it is not kept.
    """

    uses_corpus = uses_models = False
    plan_type: ClassVar[type[LabPlan[Any, Any]]]
    examples: ClassVar[dict[str, Source]]
    downloads: ClassVar[tuple[str, ...]] = ()
    """Keys of the catalogue."""
    folders: ClassVar[bool] = True

    def draw(self, trained: TrainedLab[ModelT]) -> None:
        """Fill the left half."""
        raise NotImplementedError

    def other_data(self) -> dict[str, Callable[[], object]]:
        """Further entries for the list of data."""
        return {}

    def build(self) -> None:
        super().build()
        self.experiment_controls = ExperimentControls(self, self.plan_type)
        self.experiment_controls.stop.setToolTip(tip("Stop training, and keep what there was before."))
        self.data_row.addWidget(self.experiment_controls)
        self.session.experiments.changed.connect(self._experiment_changed)

    def restore(self) -> None:
        self._shown: LabRun | None = None if self.state.get("example") in self.examples else self._own_run()
        runs = self.session.experiments.of_type(self.plan_type)
        self.latest: LabRun | None = next((run for run in runs if run.running), self._shown)
        """The last training that was tried. `_shown` stays until it succeeds."""
        self.list_data()

    def refresh(self) -> None:
        if self.latest is None or self.latest.plan.settings != self._chosen_settings():
            running = self.latest if self.latest and self.latest.running else None
            self.learn(running.plan.source if running else self.shown_source())
        training = self.latest is not None and self.latest.running
        self.experiment_controls.follow(self.latest if training else None)
        self._show_score(training)
        if self._shown:
            self.draw(self._shown.points[0])
        elif training:
            raise NothingToShow("Training…")
        else:
            raise NothingToShow("Nothing has been trained.", "Train", lambda: self.learn(self.shown_source()))

    def lesson_inputs(self) -> PageInputs:
        inputs = super().lesson_inputs()
        if self._shown and self._shown in self.session.project.experiments:
            inputs.experiments = [self._shown]
        return inputs

    def learn(self, source: Source | None) -> None:
        """Train in a worker, with the settings on show."""
        experiments, plan = self.session.experiments, self.plan_type(self._chosen_settings(), source)
        self._stop_training()
        if source in self.examples.values():
            self.latest = experiments.new(plan)
            experiments.resume(self.latest, slow=False)
        else:
            self.latest = experiments.start(plan, replacing=experiments.of_type(self.plan_type))

    def _stop_training(self) -> None:
        if self.latest and self.latest.running:
            self.session.experiments.stop(self.latest)

    def _chosen_settings(self) -> HeldOutSettings:
        """Those of the options that need a new training."""
        settings_type = self.plan_type.settings_type
        return settings_type(**{name: getattr(self.options, name) for name in settings_type.fields()})

    def _own_run(self) -> LabRun | None:
        return next(
            (run for run in reversed(self.session.experiments.of_type(self.plan_type)) if run.points), None
        )

    def shown_source(self) -> Source | None:
        if self._shown:
            return self._shown.plan.source
        return self.examples.get(self.state.get("example", ""), next(iter(self.examples.values())))

    def _example_title(self) -> str:
        """Empty while the user's own training is shown."""
        return next((title for title, each in self.examples.items() if each == self.shown_source()), "")

    def _experiment_changed(self, experiment: Experiment[Any, Any]) -> None:
        if experiment is not self.latest:
            return
        if experiment.points:
            self.show_run(experiment)
        elif not experiment.running:
            self.list_data()

    def show_run(self, run: LabRun) -> None:
        self._shown = self.latest = run
        self.state["example"] = self._example_title()
        self.list_data()
        self.invalidate()

    def _return_to(self, run: LabRun) -> None:
        """Show an earlier training, with the settings that it had."""
        self._stop_training()
        self.set_options(self.options.replace(**run.plan.settings.values()))
        self.show_run(run)

    def _show_score(self, training: bool) -> None:
        report = self._shown.points[0].report if self._shown else None
        if training:
            self.scores.show_progress("Training…")
        elif report:
            self.scores.show_figure(scores(report))
        else:
            self.scores.show_message("No score yet.")
        if self.latest and self.latest.problem:
            self.remark(self.latest.problem, problem=True)
        else:
            self.remark(" ".join(report.notices) if report and not training else "")

    def list_data(self) -> None:
        choices: dict[str, Callable[[], object]] = {}
        for title, source in self.examples.items():
            choices[title] = partial(self.learn, source)
        current = self._example_title()
        if own := self._own_run():
            title = f"Trained: {own.points[0].report.data_name}"
            choices[title], current = partial(self._return_to, own), current or title
        choices |= self.other_data()
        credits = {}
        for entry in map(catalogue.entry, self.downloads):
            title = entry.title
            if entry.needs_download:
                title += f" (download {formats.size(entry.size)})"
            choices[title] = partial(self.learn, Source(key=entry.key))
            credits[title] = f"{entry.credit}. {entry.licence}."
        modes = QFileDialog.FileMode
        choices["Your files…"] = partial(self._choose, modes.ExistingFiles, self._learn_from)
        if self.folders:
            choices["Your folder…"] = partial(self._choose, modes.Directory, self._learn_from)
        choices["Score on a test file…"] = partial(self._choose, modes.ExistingFile, self._score_on)
        self.offer(choices, current)
        for title, credit in credits.items():
            self.data.setItemData(self.data.findText(title), tip(credit), Qt.ItemDataRole.ToolTipRole)

    def _choose(self, mode: QFileDialog.FileMode, use: Callable[[list[Path]], None]) -> None:
        title = self.data.currentText().rstrip("…")
        self.list_data()
        choose_files(self, title, use, mode=mode)

    def _learn_from(self, paths: list[Path]) -> None:
        self.learn(Source.of(*paths))

    def _score_on(self, paths: list[Path]) -> None:
        source = self.shown_source()
        self.learn(replace(source, test=str(paths[0])) if source else None)
