"""Minimal pairs: who prefers which sentence, where the two part, and accuracy by phenomenon."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np
from PySide6.QtWidgets import QFileDialog, QMenu

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Table
from lmexplorer.gui.canvas.table import ROW_HEIGHT
from lmexplorer.gui.views.page import NothingToShow
from lmexplorer.gui.views.sentences.input_page import LONGEST_AT_ONCE, InputPage
from lmexplorer.gui.views.sentences.model_jobs import ModelJobs
from lmexplorer.gui.widgets.pickers import ModelPicker, Picker
from lmexplorer.project.lessons.scene import PageInputs
from lmexplorer.project.project import Holdings
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.sentences import pairs_figures, pairs_reading
from lmexplorer.topics.sentences.pairs import Pairs, score_pairs
from lmexplorer.topics.sentences.pairs_figures import GroupKey, ModelChoices, PairKey
from lmexplorer.topics.sentences.scores import ModelBits, score_stimuli
from lmexplorer.topics.sentences.stimuli import Stimuli
from lmexplorer.topics.sentences.stored_table import StoredTable

_ALL_GROUPS = "All groups"
_FEW_ROWS = 3
_FIRST = -1
"""In place of a chosen pair: whichever is listed first."""


@dataclass(frozen=True)
class PairsOptions(Settings):
    show: Literal["pairs", "failures", "accuracy", "accuracy table"] = setting(
        "pairs",
        "Every pair; those that a model loses or ties; or how often each model prefers the good sentence.",
    )
    by: str | None = setting(
        None,
        "The column that groups the pairs. Auto takes one with a name such as “phenomenon”. For BLiMP's 67 "
        "paradigms, type UID.",
        label="Group by",
        more=True,
    )
    encoding: str | None = setting(
        None, "That of the next file you open, such as utf-8 or cp1252.", more=True
    )


class PairsPage(InputPage[PairsOptions]):
    name = "sentences/pairs"
    title = "Pairs"

    def build(self) -> None:
        self.build_input(
            "Pairs",
            f"A pair on each line, with the good choice first: {pairs_reading.EXAMPLE}",
            "A table with the columns “good” and “bad”, or BLiMP.",
        )
        self.sources = QMenu(self)
        self.sources.addAction("A file or archive…", lambda: self.choose_file())
        self.sources.addAction("A folder…", lambda: self.choose_file(QFileDialog.FileMode.Directory))
        blimp = pairs_reading.BLIMP
        about = f"{blimp.title} ({blimp.credit}; {blimp.licence}; a download of {formats.size(blimp.size)})"
        self.sources.addAction(about, lambda: self.load(pairs_reading.download_blimp, pairs_reading.BLIMP))
        self.open_button.setMenu(self.sources)
        self.model_picker = ModelPicker("The model whose failures are listed.", lambda: self.state)
        self.model_picker.setMinimumContentsLength(12)
        self.model_picker.picked.connect(lambda: self._group_chosen(self._group))
        self.group_picker = Picker("Group", "The pairs to list.", letters=12)
        self.group_picker.textActivated.connect(self._group_chosen)
        self.controls.insertWidget(1, self.group_picker)
        self.controls.insertWidget(2, self.model_picker)
        self.bar.changed.connect(lambda: self._group_chosen(self._group))
        self.parting = self.new_canvas()
        self.body.addWidget(self.parting, 1)
        self.aside += [self.parting, self.group_picker, self.model_picker]

        jobs = self.services.jobs
        self._jobs = ModelJobs(jobs, self, score_pairs, self.invalidate, self.activity.setText)
        self._word_jobs = ModelJobs(jobs, self, score_stimuli, self._show_parting)
        self._typed: tuple[str, StoredTable] | None = None
        self._grouped: tuple[object, Pairs] | None = None
        self._pair: Stimuli | None = None
        self._named_models: list[NamedModel] = []

    @property
    def _group(self) -> str:
        return str(self.state.get("group", ""))

    @property
    def _chosen(self) -> int:
        return int(self.state.get("pair", _FIRST))

    def restore(self) -> None:
        super().restore()
        self._jobs.clear()
        self._typed = None

    def lesson_inputs(self) -> PageInputs:
        inputs = super().lesson_inputs()
        if not self.table:
            inputs.views[self.name].pop("group", None)
        return inputs

    def example(self) -> str:
        return pairs_reading.EXAMPLE

    def open_file(self, path: Path) -> None:
        self.load(pairs_reading.read_pairs, path, self.options.encoding)

    def open_pasted(self, text: str) -> None:
        self.load(pairs_reading.pasted_pairs, text)

    def opened(self) -> None:
        self.state.update(group="", pair=_FIRST)
        self.set_options(replace(self.options, show="accuracy", by=None))

    def forget(self, kept: Holdings) -> None:
        super().forget(kept)
        self._jobs.keep_only(kept)
        self._word_jobs.keep_only(kept)
        self._named_models = []

    def refresh(self) -> None:
        self.canvas.setMaximumHeight(self.maximumHeight())
        show, self._named_models = self.options.show, self.probability_models()
        if (pairs := self._pairs()) is None:
            return
        is_small = len(pairs.good.data) <= LONGEST_AT_ONCE
        done, waiting = self._jobs.results(self._named_models, pairs.table, is_small)
        results = [ModelChoices(*each) for each in done]
        if not results:
            self.show_waiting(waiting[0][1])
            return
        is_list = show in ("pairs", "failures")
        self.parting.setVisible(is_list)
        self.group_picker.setVisible(is_list and bool(pairs.group_names))
        self.model_picker.setVisible(show == "failures")
        draw = partial(self.draw, waiting)
        if show == "accuracy":
            self.compute(pairs_figures.accuracy_plot, pairs, results, then=draw, at_once=is_small)
        elif show == "accuracy table":
            self.compute(pairs_figures.accuracy_table, pairs, results, then=draw, at_once=is_small)
        else:
            draw(listed := self._listed(pairs, results))
            if 0 < len(listed) <= _FEW_ROWS:  # the plot gets the rest
                lines = ROW_HEIGHT * (len(listed) + (3.5 if waiting else 2.6))
                self.canvas.setMaximumHeight(round(lines * self.fontMetrics().height()))
            self._choose(self._chosen)

    def clicked(self, key: object) -> None:
        if isinstance(key, GroupKey) and self._grouped:
            self._group_chosen("" if key.group is None else self._grouped[1].group_names[key.group])
            self.model_picker.want(key.label or self.model_picker.wanted)
            self.set_options(replace(self.options, show="failures"))
        elif isinstance(key, PairKey) and key.in_score:
            self.session.view_state("sentences/score")["add"] = self._sentences(key.pair)
            self.services.go.emit("sentences/score")
        elif isinstance(key, PairKey):
            self._choose(key.pair)
        else:
            super().clicked(key)

    def _pairs(self) -> Pairs | None:
        """None while a table is being grouped."""
        table, by = self.table, self.options.by
        if table is None:
            text, by = self.editor.toPlainText(), None
            if not self._typed or self._typed[0] != text:
                try:
                    typed = pairs_reading.typed_pairs(text)
                except UserError as error:  # as a line is, while it is being typed
                    raise NothingToShow(str(error)) from None
                if self._typed:  # an edit shows its own line
                    line = self.editor.textCursor().blockNumber() + 1
                    self.state["pair"] = int(np.searchsorted(typed.lines, line))
                self._typed = text, typed
            table = self._typed[1]
        if self._grouped and self._grouped[0] == (table, by):
            return self._grouped[1]
        if self.table is None:
            self._grouped = (table, by), Pairs.of(table)
            return self._grouped[1]

        def grouped(pairs: Pairs) -> None:
            self._grouped = (table, by), replace(pairs, table=table)  # the very table that was scored
            self.invalidate()

        self.compute(Pairs.of, table, by, then=grouped)
        return None

    def _listed(self, pairs: Pairs, results: list[ModelChoices]) -> Table:
        group = pairs.group_names.index(self._group) if self._group in pairs.group_names else None
        self.group_picker.clear()
        self.group_picker.addItems([_ALL_GROUPS, *pairs.group_names[:1000]])
        self.group_picker.setCurrentText(self._group or _ALL_GROUPS)
        loser = None
        if self.options.show == "failures":
            named_model = self.model_picker.pick([each.named_model for each in results])
            loser = next(each for each in results if each.named_model is named_model)
        table = pairs_figures.pairs_table(pairs, results, group, loser, linked=True)
        if not len(table):
            self.parting.hide()
        elif self._chosen not in table.row_array:
            self.state["pair"] = int(table.row_numbers[0])
        return table

    def _group_chosen(self, name: str) -> None:
        self.state.update(group=name, pair=_FIRST)
        self.invalidate()

    def _sentences(self, pair: int) -> list[str]:
        assert self._grouped
        return [self._grouped[1].good[pair], self._grouped[1].bad[pair]]

    def _choose(self, pair: int) -> None:
        if self.parting.isVisible():
            self.state["pair"] = int(pair)
            if not self._pair or list(self._pair.texts) != self._sentences(pair):
                self._pair = Stimuli.of_strings(self._sentences(pair))
            self._show_parting()

    def _show_parting(self) -> None:
        if self._pair and self._named_models:  # a job may end after `forget`
            is_small = len(self._pair.words.data) <= LONGEST_AT_ONCE
            done, waiting = self._word_jobs.results(self._named_models, self._pair, is_small)
            if done:
                self.parting.show_figure(
                    pairs_figures.parting_plot(self._pair, [ModelBits(*each) for each in done])
                )
            else:
                self.parting.show_message(waiting[0][1])
