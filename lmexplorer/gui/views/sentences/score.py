"""Typed sentences, a text or a table of stimuli, scored by every ticked model."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np
from PySide6.QtGui import QShowEvent, QTextCursor
from PySide6.QtWidgets import QApplication, QSpinBox, QWidget

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Figure, Table
from lmexplorer.gui.views.page import NothingToShow
from lmexplorer.gui.views.sentences.input_page import LONGEST_AT_ONCE, InputPage
from lmexplorer.gui.views.sentences.model_jobs import ModelJobs
from lmexplorer.gui.views.sentences.sentence_panel import SentencePanel
from lmexplorer.gui.widgets.form import SettingsBar
from lmexplorer.gui.widgets.parts import button, named
from lmexplorer.gui.widgets.pickers import Picker
from lmexplorer.project.lessons.scene import PageInputs
from lmexplorer.project.project import Holdings
from lmexplorer.text.options import Reading
from lmexplorer.text.tokenizers import tokenizer_for
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.sentences import all_strings, stimuli
from lmexplorer.topics.sentences.all_strings import AllStringsOptions, TypedString
from lmexplorer.topics.sentences.condition_differences import differences_table
from lmexplorer.topics.sentences.conditions_figure import conditions_plot
from lmexplorer.topics.sentences.scores import ModelBits, score_stimuli
from lmexplorer.topics.sentences.sentence_figures import Unit
from lmexplorer.topics.sentences.stimuli import Stimuli, StimulusOptions
from lmexplorer.topics.sentences.surprisal_table import Per, surprisal_table, table_title

_EXAMPLE = "The keys to the cabinet are on the table."
_GUESSED = "Conditions: auto"
_OF_CONDITIONS = ("conditions", "differences")
_TABLES: dict[str, Per] = {"table of words": "word", "table of sentences": "sentence"}


@dataclass(frozen=True)
class _ScoreView(Settings):
    show: Literal[
        "one sentence", "table of words", "table of sentences", "conditions", "differences", "all strings"
    ] = setting(
        "one sentence",
        "One sentence with its factors; the whole table; mean surprisal in each condition; a test "
        "of their differences; or every string of a length, with their sum.",
    )
    by: Unit = setting(  # noqa: RUF009 (its choices are strings)
        "auto",
        "Colour and plot a sentence by words as written, or by a model's own tokens. Auto takes words, "
        "unless the script has no spaces.",
        more=True,
    )
    encoding: str | None = setting(
        None, "That of the next file you open, such as utf-8 or cp1252.", more=True
    )


@dataclass(frozen=True)
class ScoreOptions(StimulusOptions, _ScoreView):
    pass


class ScorePage(InputPage[ScoreOptions]):
    name = "sentences/score"
    title = "Score"

    def build(self) -> None:
        self.build_input(
            "Sentences",
            "Type or paste sentences, one on each line.",
            "A text, a table of stimuli, or a table with a word on each row.",
        )
        self.editor.cursorPositionChanged.connect(self._cursor_moved)
        self.number = named(QSpinBox(minimum=1, prefix="No. "), "Sentence", "Which sentence to show.")
        self.number.valueChanged.connect(lambda _: self.invalidate())
        self.conditions = Picker("Conditions", "The column that holds the conditions.", letters=14)
        self.conditions.textActivated.connect(self._condition_chosen)
        self.position = named(
            QSpinBox(prefix="At word ", maximum=999),
            "Position",
            "Compare whole sentences, or the word at one position.",
        )
        self.position.setSpecialValueText("Whole sentences")
        self.position.valueChanged.connect(self._position_chosen)
        self.strings_bar = SettingsBar(AllStringsOptions())
        self.strings_bar.changed.connect(self._strings_changed)
        self.copy_button = button(
            "Copy LaTeX", self._copy, "Every model's product, for a document with amsmath."
        )
        self.why_end = button(
            "Why </s>?", self._explain_end, "Why a model needs an end symbol: the sums over all strings."
        )
        self._extras = (
            self.number,
            self.conditions,
            self.position,
            self.strings_bar,
            self.copy_button,
            self.why_end,
        )
        for place, widget in enumerate(self._extras, 1):
            self.controls.insertWidget(place, widget)
            widget.hide()  # until `refresh`: all of them together would widen the window
        self.body.removeWidget(self.canvas)
        self.panel = SentencePanel(self.new_canvas, self.canvas)
        self.body.addWidget(self.panel, 1)
        self.aside += [*self.panel.parts, self.copy_button]

        self._jobs = ModelJobs(
            self.services.jobs, self, score_stimuli, self.invalidate, self.activity.setText
        )
        self._read: tuple[object, Stimuli] | None = None
        """The stimuli, after what they were made from."""
        self._complete: tuple[Stimuli, list[ModelBits]] | None = None
        self._line = 0

    def restore(self) -> None:
        super().restore()
        self._jobs.clear()
        self._select(int(self.state.get("sentence", 0)))
        self.position.setValue(int(self.state.get("position", 0)))
        self.strings_bar.set_settings(AllStringsOptions())
        with suppress(UserError):
            self.strings_bar.set_settings(AllStringsOptions.parse(self.state.get("strings", {})))

    def lesson_inputs(self) -> PageInputs:
        inputs = super().lesson_inputs()
        if self.options.show == "all strings":
            for key in ("typed", "table", "notices", "condition"):
                inputs.views[self.name].pop(key, None)
        else:
            inputs.views[self.name].pop("strings", None)
        if self.state.get("model") not in [each.label for each in self.session.project.named_models()]:
            inputs.views[self.name].pop("model", None)
        return inputs

    def example(self) -> str:
        """A short sentence of the corpus, held out if possible, so that its words are known."""
        if corpus := self.session.corpus:
            written = corpus.parts["dev" if len(corpus.dev) else "train"].written
            candidates = (" ".join(written[number].split()) for number in range(min(len(written), 200)))
            short = [each for each in candidates if len(each) < 70]
            return next((each for each in short if each.count(" ") >= 5), short[0] if short else _EXAMPLE)
        return _EXAMPLE

    def open_file(self, path: Path) -> None:
        models = self.session.project.named_models()
        tokenizer = models[0].model.vocabulary.tokenizer if models else tokenizer_for(Reading())
        self.load(stimuli.read_stimuli, path, tokenizer, Reading(encoding=self.options.encoding))

    def open_pasted(self, text: str) -> None:
        self.load(stimuli.pasted_stimuli, text)

    def opened(self) -> None:
        self.number.setValue(1)
        self.state.pop("condition", None)
        self.position.setValue(0)
        show = self.options.show if self.options.show in _OF_CONDITIONS else "table of words"
        self.set_options(self.options.replace(show=show, **StimulusOptions().values()))

    def forget(self, kept: Holdings) -> None:
        super().forget(kept)
        self._jobs.keep_only(kept)
        self.panel.clear()
        self._complete = None

    def refresh(self) -> None:
        show, table, self._complete = self.options.show, self.table, None
        by_view: dict[str, list[QWidget | None]] = {
            "one sentence": [self.copy_button, *self.panel.parts, self.number if table else self.why_end],
            "conditions": [self.conditions if table else None],
            "differences": [self.conditions, self.position] if table else [],
            "all strings": [self.strings_bar],
        }
        for widget in (*self._extras, *self.panel.parts):
            if widget not in by_view.get(show, []):
                widget.hide()
            elif widget not in self.aside:
                widget.show()
        self.editor.setVisible(table is None and show != "all strings")
        self.open_button.setVisible(show != "all strings")
        self.about_table.setVisible(table is not None and show != "all strings")
        if show == "all strings":
            self._show_all_strings()
            return
        if show in _OF_CONDITIONS and not table:
            raise NothingToShow("This needs a table with a column of conditions.", "Open…", self.choose_file)
        named_models = self.probability_models()
        if (found := self._stimuli()) is None:
            return
        is_small = len(found.words.data) <= LONGEST_AT_ONCE
        done, waiting = self._jobs.results(named_models, found, is_small)
        results = [ModelBits(*each) for each in done]
        if not results:
            self.show_waiting(waiting[0][1])
            return
        self._complete, draw = None if waiting else (found, results), partial(self.draw, waiting)
        if show == "one sentence":
            label = str(self.state.get("model", ""))
            chosen = self.state["sentence"] = self._chosen(found)
            self.panel.show_sentence(found, results, waiting, chosen, label, self.options.by)
            self.copy_button.show()
        elif show == "conditions":
            self.compute(conditions_plot, found, results, self._condition(found), then=draw)
        elif show == "differences":
            column, position = self._condition(found), self.position.value()
            self.compute(differences_table, found, results, column, position, then=draw)
        else:
            self.compute(surprisal_table, found, results, _TABLES[show], then=draw, at_once=is_small)

    def figures(self) -> list[Figure]:
        """The whole tables are on offer in every view, once all the models are done."""
        figures = list(self.panel.figures) if self.panel.factors.isVisible() else super().figures()
        if self._complete:
            found, results = self._complete
            for per in _TABLES.values():
                if per != _TABLES.get(self.options.show):
                    whole = partial(surprisal_table, found, results, per)
                    figures.append(Table((), title=table_title(found, per), whole=whole))
        return figures

    def clicked(self, key: object) -> None:
        if isinstance(key, NamedModel):
            self.state["model"] = key.label
            self.invalidate()
        elif isinstance(key, TypedString):
            self.add_lines([key.text])
        elif isinstance(key, int | np.integer):
            self._go_to(int(key))
        else:
            super().clicked(key)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if lines := self.state.pop("add", None):  # from Pairs
            self.add_lines(lines)

    def add_lines(self, lines: list[str]) -> None:
        """Show the first of these, which go below what was typed."""
        lines = [" ".join(line.split()) for line in lines]
        typed = stimuli.typed_lines(self.editor.toPlainText()) if "typed" in self.state else []
        self.show_typing()
        if not typed:
            self.editor.setPlainText("\n".join(lines))
        elif new := [line for line in lines if line not in typed]:
            self.editor.appendPlainText("\n".join(new))
        self._go_to(stimuli.typed_lines(self.editor.toPlainText()).index(lines[0]))

    def _stimuli(self) -> Stimuli | None:
        """None while a table is being gone through."""
        table, options = self.table, self.options
        layout = StimulusOptions(options.column, options.rows, options.group)
        source = (table, layout) if table else stimuli.typed_lines(self.editor.toPlainText())
        if self._read and self._read[0] == source:
            return self._read[1]
        if table:
            self._jobs.clear()
            self.compute(stimuli.stimuli_and_notices, table, layout, then=partial(self._table_read, source))
            return None
        if not isinstance(source, list) or not source:
            raise NothingToShow("Type a sentence above, or open a text or a table.")
        self._read = source, Stimuli.of_strings(source)
        return self._read[1]

    def _table_read(self, source: object, found: tuple[Stimuli, list[str]]) -> None:
        self._read = source, found[0]
        self.describe_table(*found[1])
        self.invalidate()

    def _chosen(self, found: Stimuli) -> int:
        """Of typed sentences, the one that the cursor is in."""
        if self.table:
            self.number.setMaximum(len(found))
            self.number.setSuffix(f" of {len(found):,}")
            return self.number.value() - 1
        self._line = self.editor.textCursor().blockNumber()
        so_far = self.editor.toPlainText().split("\n")[: self._line + 1]
        return max(sum(map(stimuli.has_words, so_far)) - 1, 0)

    def _go_to(self, number: int) -> None:
        self._select(number)
        self.set_options(replace(self.options, show="one sentence"))

    def _select(self, number: int) -> None:
        if self.table:
            self.number.setMaximum(max(self.number.maximum(), number + 1))
            self.number.setValue(number + 1)
            return
        lines = self.editor.toPlainText().split("\n")
        places = [place for place, each in enumerate(lines) if stimuli.has_words(each)]
        if number < len(places):
            self.editor.setTextCursor(QTextCursor(self.editor.document().findBlockByNumber(places[number])))

    def _cursor_moved(self) -> None:
        if self.editor.textCursor().blockNumber() != self._line:
            self.invalidate()

    def _condition(self, found: Stimuli) -> str | None:
        others = [name for column, name in enumerate(found.table.columns) if column != found.column]
        chosen = self.state["condition"] if self.state.get("condition") in others else None
        self.conditions.clear()
        self.conditions.addItems([_GUESSED, *others])
        self.conditions.setCurrentText(chosen or _GUESSED)
        return chosen

    def _condition_chosen(self, column: str) -> None:
        self.state["condition"] = column
        self.invalidate()

    def _explain_end(self) -> None:
        self.set_options(replace(self.options, show="all strings"))

    def _position_chosen(self, position: int) -> None:
        self.state["position"] = position
        self.invalidate()

    def _show_all_strings(self) -> None:
        small = [each for each in self.session.project.named_models() if all_strings.is_small(each.model)]
        self.strings_bar.editors["example"].setEnabled(not small)
        self.compute(all_strings.strings_figure, small, self.strings_bar.settings())

    def _strings_changed(self) -> None:
        with suppress(UserError):
            self.state["strings"] = self.strings_bar.settings().values()
        self.invalidate()

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.panel.latex())
        self.services.status.emit("Copied the products as LaTeX.")
