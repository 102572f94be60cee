"""Sweeps: against order with no set-up, and any others that the user starts."""

from dataclasses import asdict, replace
from typing import Any

from PySide6.QtWidgets import QProgressBar

from lmexplorer.core.store import Record
from lmexplorer.figures.spec import Figure
from lmexplorer.gui.jobs import JobRunner
from lmexplorer.gui.views.page import BasePage
from lmexplorer.gui.views.perplexity.new_sweep import SweepDialog
from lmexplorer.gui.views.perplexity.training import levels
from lmexplorer.gui.widgets.parts import button, named
from lmexplorer.gui.widgets.pickers import Picker
from lmexplorer.models.registry import model_type
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.perplexity.sweep import Candidate, Point, Sweep, fingerprint, run_sweep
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


class SweepPage(BasePage[SweepOptions]):
    """`state` holds "sweeps", a record for each, and "shown": its number, or -1 for the automatic one."""

    name = "perplexity/sweep"
    title = "Sweeps"
    help = "Perplexity against order, training size or any other setting. Click a point to make it a model."
    uses_context = False

    def build(self) -> None:
        self.runner = self.services.jobs.runner(self)
        self._running: Record | None = None
        self._automatic: Record = {}
        self._marked: tuple[Corpus | None, str] = (None, "")
        self.picker = Picker("Sweep", "The sweeps kept in this project.")
        self.picker.activated.connect(lambda row: self._show(row - 1))
        self.new = button("New sweep…", self._ask, "Vary the order, the training size or any other setting.")
        self.keep = button("Keep the best", self._keep_best, "Make the best dev point a model on the shelf.")
        self.progress = named(QProgressBar(maximum=1000), "Progress of the sweep")
        self.stop = button("Stop", self._stop, "The points so far are kept.")
        self.resume = button("Resume", lambda: self._run(self._record()), "Work out the missing points.")
        self.delete = button("Delete", self._delete, "Delete this sweep.")
        self.controls.setSpacing(8)
        self.controls.insertWidget(0, self.new)
        self.controls.insertWidget(1, self.picker, 2)
        self.controls.setStretch(3, 1)
        self.progress.setFixedWidth(70)
        for widget in (self.progress, self.stop, self.resume, self.delete, self.keep):
            self.controls.addWidget(widget)
            widget.hide()
        self.session.corpus_changed.connect(self._corpus_changed)

    @property
    def _kept(self) -> list[Record]:
        kept: list[Record] = self.state.setdefault("sweeps", [])
        return kept

    def _record(self) -> Record:
        shown = self.state.get("shown", _AUTOMATIC)
        return self._kept[shown] if 0 <= shown < len(self._kept) else self._automatic

    def _fingerprint(self) -> str:
        if self._marked[0] is not self.corpus:
            self._marked = self.corpus, fingerprint(self.corpus)
        return self._marked[1]

    def _shelved(self, ticked_only: bool) -> list[Candidate]:
        return [
            Candidate(entry.name, entry.settings, entry.style, tuple(each.label for each in entry.members))
            for entry in self.session.project.entries
            if not entry.imported and (entry.ticked or not ticked_only) and model_type(entry.name).normalised
        ]

    def _stamped(self, sweep: Sweep) -> Record:
        return replace(sweep, fingerprint=self._fingerprint()).state()

    def refresh(self) -> None:
        if self.state.setdefault("corpus", self._fingerprint()) != self._fingerprint():
            self.state.update(corpus=self._fingerprint(), shown=_AUTOMATIC)
        wanted = self._stamped(order_sweep(self._shelved(ticked_only=True)))
        if any(self._automatic.get(key) != wanted[key] for key in ("candidates", "fingerprint")):
            self._automatic = wanted
        record = self._record()
        self.picker.clear()
        self.picker.addItems(["Order: the ticked n-gram models"])
        self.picker.addItems([f"{n}. {sweep_name(Sweep.restore(r))}" for n, r in enumerate(self._kept, 1)])
        self.picker.setCurrentIndex(0 if record is self._automatic else self.state["shown"] + 1)
        # A lesson may have put a sweep here that has never been run.
        fresh = "fingerprint" not in record
        if fresh:
            record.update(self._stamped(Sweep.restore(record)))
            self._run(record)
        elif record is self._automatic and Sweep.restore(record).missing:
            self._submit(self._runners[self.canvas], record, done=lambda _: self._draw(), failed=self.say)
        self._draw()

    def _draw(self) -> None:
        record = self._record()
        sweep, options = Sweep.restore(record), self.options
        current, own, busy = (
            sweep.fingerprint == self._fingerprint(),
            record is not self._automatic,
            self.runner.busy,
        )
        best = sweep.best(options.known)
        for widget, wanted in (
            (self.progress, busy),
            (self.stop, busy),
            (self.resume, own and current and not busy and bool(sweep.missing)),
            (self.delete, own and not busy),
            (self.keep, current and best is not None and can_become_model(sweep, best)),
        ):
            widget.setVisible(wanted)
        if not (
            sweep.points or (busy and record is self._running if own else self._runners[self.canvas].busy)
        ):
            self.say(sweep.notices[-1] if sweep.notices else "This sweep was stopped before its first point.")
        elif not sweep.points:
            self.canvas.show_progress("Working out the first point…")
        elif options.table:
            self.canvas.show_figure(sweep_table(sweep, options.known))
        else:
            styles = {each.style for each in sweep.candidates}
            others = [
                each for each in levels(self.session.project).values() if current and each.style not in styles
            ]
            self.canvas.show_figure(sweep_plot(sweep, others, options, current))

    def figures(self) -> list[Figure]:
        shown = super().figures()
        if shown and not self.options.table:
            shown.append(sweep_table(Sweep.restore(self._record()), self.options.known))
        return shown

    def _submit(self, job_runner: JobRunner, record: Record, **job: Any) -> None:
        project = self.session.project

        def arrived(result: Point | str) -> None:
            if isinstance(result, str):
                record["corpus"] = result
                return
            record["points"].append(asdict(result))
            if record is not self._automatic:
                self.session.touch(project)
            if record is self._record() and self.isVisible():
                self._draw()

        def noticed(notice: str) -> None:
            record["notices"] = list(dict.fromkeys([*record["notices"], notice]))

        shelf = {
            named_model.label: named_model.model for named_model in project.named_models(ticked_only=False)
        }
        job_runner.run(
            run_sweep, self.corpus, Sweep.restore(record), shelf, partial=arrived, notice=noticed, **job
        )

    def _run(self, record: Record) -> None:
        def failed(message: str) -> None:
            record["notices"].append(message)
            self.invalidate()

        self._running, record["notices"] = record, []
        self.progress.setValue(0)
        self._submit(
            self.runner,
            record,
            done=lambda _: self.invalidate(),
            failed=failed,
            progress=lambda job: self.progress.setValue(round(1000 * job.fraction)),
            slow=True,
        )
        self.invalidate()

    def _ask(self) -> None:
        if corpus := self.session.corpus:
            SweepDialog(self, corpus, self._shelved(ticked_only=False), self._start).open()

    def _start(self, sweep: Sweep) -> None:
        self._kept.append(self._stamped(sweep))
        self.state["shown"] = len(self._kept) - 1
        # Many training curves would squeeze the dev curves that are being compared into one line.
        self.set_options(replace(self.options, train=len(sweep.candidates) <= _MOST_PAIRS))
        self._run(self._kept[-1])
        self._draw()

    def _show(self, number: int) -> None:
        self.state["shown"] = number
        self.invalidate()

    def _stop(self) -> None:
        self.runner.cancel()
        self.invalidate()

    def _corpus_changed(self) -> None:
        """A sweep goes on behind a lesson, but not once its corpus has gone."""
        corpus, running = self.session.own_project.corpus, self._running
        if running and self.runner.busy and not (corpus and fingerprint(corpus) == running["fingerprint"]):
            self._stop()

    def _delete(self) -> None:
        del self._kept[self.state["shown"]]
        self.session.touch()
        self._show(len(self._kept) - 1)

    def _keep_best(self) -> None:
        if best := Sweep.restore(self._record()).best(self.options.known):
            self.clicked(best)

    def clicked(self, key: Point) -> None:
        sweep, shelf = Sweep.restore(self._record()), self.session.shelf
        candidate, entries = sweep.candidates[key.curve], self.session.project.entries
        settings = candidate.at(sweep.variable, key.value)
        members = [entry for name in candidate.members for entry in entries if entry.label == name]
        same = (e for e in entries if (e.name, e.settings, e.members) == (candidate.name, settings, members))
        if entry := next(same, None):
            shelf.tick(entry, True)
            if entry.status in ("stale", "untrained"):
                shelf.train(entry)
        else:
            entry = shelf.add(candidate.name, settings, chosen_label(sweep, key), members)
        self.services.status.emit(f"{entry.label} is on the shelf.")
