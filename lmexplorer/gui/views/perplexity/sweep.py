"""Sweeps: against order with no set-up, and any others that the user starts."""

from dataclasses import replace

from PySide6.QtGui import QHideEvent

from lmexplorer.figures.spec import Figure
from lmexplorer.gui.views.experiment_controls import ExperimentControls
from lmexplorer.gui.views.page import BasePage
from lmexplorer.gui.views.perplexity.new_sweep import SweepDialog
from lmexplorer.gui.views.perplexity.training import baselines
from lmexplorer.gui.widgets.parts import button
from lmexplorer.gui.widgets.pickers import Picker, ReadingPicker
from lmexplorer.models.registry import model_type
from lmexplorer.project.experiment import Experiment
from lmexplorer.project.lessons.scene import PageInputs
from lmexplorer.project.project import Holdings
from lmexplorer.project.training_text import TrainingText, token_changes
from lmexplorer.topics.measurements import PlanInputs
from lmexplorer.topics.perplexity.sweep import MERGES, Candidate, SweepPlan, SweepPoint, best_point
from lmexplorer.topics.perplexity.sweep_figure import (
    SweepOptions,
    can_become_model,
    chosen_label,
    sweep_name,
    sweep_plot,
    sweep_table,
)
from lmexplorer.topics.perplexity.sweep_planning import order_sweep

_AUTOMATIC = -1
_MOST_PAIRS = 2

SweepExperiment = Experiment[SweepPlan, SweepPoint]


class SweepPage(BasePage[SweepOptions]):
    """The state's "shown" is the number of a sweep of the project, or -1 for the automatic one.

    A lesson puts the plans that it wants run under "sweeps".
    """

    name = "perplexity/sweep"
    view_title = "Any setting"
    title = "Sweeps"
    uses_context = False

    def build(self) -> None:
        self._automatic: SweepExperiment | None = None
        self.picker = Picker("Sweep", "The sweeps kept in this project.")
        self.picker.activated.connect(lambda row: self._show(row - 1))
        self.new = button("New sweep…", self._ask, "Vary the order, the training size or any other setting.")
        self.run_controls = ExperimentControls(self, SweepPlan)
        self.delete = button("Delete", self._delete, "Delete this sweep.")
        self.keep = button("Keep the best", self._keep_best, "Make the best dev point a model on the shelf.")
        self.controls.setSpacing(8)
        self.controls.insertWidget(0, self.new)
        self.controls.insertWidget(1, self.picker, 2)
        self.controls.setStretch(3, 1)
        self.readings = ReadingPicker(lambda: self.state)
        self.readings.picked.connect(lambda: self._show(_AUTOMATIC))
        self.controls.insertWidget(0, self.readings, 1)
        for widget in (self.run_controls, self.delete, self.keep):
            self.controls.addWidget(widget)
            widget.hide()

    def refresh(self) -> None:
        identity = self.corpus.reading_identity
        self.reading = self.readings.pick(self.session.project.ticked_readings())
        if self.state.setdefault("corpus", identity) != identity:
            self.state.update(corpus=identity, shown=_AUTOMATIC)
        for record in self.state.pop("sweeps", []):
            self._show_planned(SweepPlan.restore(record))
        kept, shown = self._kept(), self.state.get("shown", _AUTOMATIC)
        own = 0 <= shown < len(kept)
        self._list(kept, shown if own else _AUTOMATIC)
        self.sweep = kept[shown] if own else self._automatic_sweep()
        self.run_controls.follow(self.sweep if own else None)
        self.delete.setVisible(own and not self.sweep.running)
        self._draw(self.sweep)

    def lesson_inputs(self) -> PageInputs:
        inputs = super().lesson_inputs()
        if 0 <= (shown := self.state.get("shown", _AUTOMATIC)) < len(self._kept()):
            inputs.experiments, inputs.views[self.name]["shown"] = [self._kept()[shown]], 0
        return inputs

    def forget(self, kept: Holdings) -> None:
        super().forget(kept)
        self.keep.hide()
        if hasattr(self, "reading"):
            del self.reading

    def figures(self) -> list[Figure]:
        shown = super().figures()
        if shown and not self.options.table:
            shown.append(sweep_table(self.sweep))
        return shown

    def clicked(self, key: SweepPoint) -> None:
        project, plan, shelf = self.session.project, self.sweep.plan, self.session.shelf
        reading = project.reading_with(self.sweep.corpus) or self.reading
        entries = [entry for entry in project.entries if reading.has(entry) or entry.imported]
        text = reading.text
        if plan.variable == MERGES:
            wanted = reading.corpus.text.reading.replace(tokens="subwords", merges=key.value)
            text = TrainingText(token_changes(reading.origin.corpus, wanted), share=text.share)
            entries = [entry for entry in project.entries_of(reading.origin) if entry.training_text == text]
        candidate = plan.candidates[key.curve]
        settings = candidate.at(plan.variable, key.value)
        members = [entry for name in candidate.members for entry in entries if entry.label == name]
        same = (e for e in entries if (e.name, e.settings, e.members) == (candidate.name, settings, members))
        if entry := next(same, None):
            shelf.tick(entry, True)
            if entry.status in ("stale", "untrained"):
                shelf.train(entry)
        else:
            label = ", ".join([chosen_label(plan, key), *text.label_parts()])
            entry = shelf.add(candidate.name, settings, label, members, text=text, origin=reading.origin)
        self.services.status.emit(f"{entry.label} is on the shelf.")

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if self._automatic and self._automatic.running and not event.spontaneous():
            self._automatic.stop()
            self.invalidate()

    def _kept(self) -> list[SweepExperiment]:
        return self.session.experiments.of_type(SweepPlan)

    def _shelved(self, ticked_only: bool) -> list[Candidate]:
        return [
            Candidate(entry.name, entry.settings, entry.style, tuple(each.label for each in entry.members))
            for entry in self.session.project.entries
            if self.reading.has(entry)
            and (entry.ticked or not ticked_only)
            and model_type(entry.name).normalised
        ]

    def _automatic_sweep(self) -> SweepExperiment:
        """The sweep against order. It runs only while it is in sight, and the project does not keep it."""
        plan, sweep = order_sweep(self._shelved(ticked_only=True)), self._automatic
        corpus = self.reading.corpus
        if sweep is None or sweep.plan != plan or sweep.corpus != corpus.reading_identity:
            if sweep:
                sweep.stop()
            sweep = self._automatic = self.session.experiments.new(plan, corpus)
        if not (sweep.running or sweep.finished or sweep.problem):
            sweep.run(self.session.pool, PlanInputs(corpus), self.invalidate, slow=False)
        return sweep

    def _show_planned(self, plan: SweepPlan) -> None:
        """Run it, unless that was done when the lesson last came by."""
        experiments = self.session.experiments
        same = [sweep for sweep in experiments.current(SweepPlan) if sweep.plan == plan]
        sweep = same[0] if same else experiments.start(plan)
        self.state["shown"] = self._kept().index(sweep)

    def _list(self, kept: list[SweepExperiment], shown: int) -> None:
        names = ["Order: the ticked n-gram models"]
        names += [f"{n}. {sweep_name(sweep.plan)}" for n, sweep in enumerate(kept, 1)]
        if names != [self.picker.itemText(row) for row in range(self.picker.count())]:
            self.picker.clear()
            self.picker.addItems(names)
        self.picker.setCurrentIndex(shown + 1)

    def _draw(self, sweep: SweepExperiment) -> None:
        reading = self.session.project.reading_with(sweep.corpus)
        current, best = reading is not None, best_point(sweep)
        self.keep.setVisible(current and best is not None and can_become_model(sweep.plan, best))
        if sweep.points and self.options.table:
            self.canvas.show_figure(sweep_table(sweep, current))
        elif sweep.points:
            styles = {each.style for each in sweep.plan.candidates}
            shelved = baselines(self.session.project, reading.corpus).values() if reading else ()
            others = [each for each in shelved if each.style not in styles]
            self.canvas.show_figure(sweep_plot(sweep, others, self.options, current))
        elif sweep.running:
            self.canvas.show_progress("Working out the first point…")
        elif sweep.problem:
            self.fail(sweep.problem)
        elif sweep.finished:
            self.fail(" ".join(sweep.notices))
        else:
            self.say("This sweep was stopped before its first point.")

    def _ask(self) -> None:
        if self.session.corpus:
            self.reading = self.readings.pick(self.session.project.ticked_readings())
            SweepDialog(self, self.reading.corpus, self._shelved(ticked_only=False), self._start).open()

    def _start(self, plan: SweepPlan) -> None:
        self.session.experiments.start(plan, corpus=self.reading.corpus)
        self.state["shown"] = len(self._kept()) - 1
        # Many training curves would squeeze the dev curves that are being compared into one line.
        self.set_options(replace(self.options, train=len(plan.candidates) <= _MOST_PAIRS))

    def _show(self, number: int) -> None:
        self.state["shown"] = number
        self.invalidate()

    def _delete(self) -> None:
        self.session.experiments.remove(self.sweep)
        self._show(len(self._kept()) - 1)

    def _keep_best(self) -> None:
        if best := best_point(self.sweep):
            self.clicked(best)
