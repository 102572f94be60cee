"""The maximum-entropy lab."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from lmexplorer.core.settings import Settings
from lmexplorer.gui.views.page import BasePage
from lmexplorer.gui.widgets.parts import button, column, label, named, row
from lmexplorer.topics.labs.maxent.constraints import SolvedProblem, solved
from lmexplorer.topics.labs.maxent.figures import EXAMPLES, MaxentExample, maxent_figures

_HELP = {
    "outcomes": "One on each line. A constraint can call them a, b, c and so on.",
    "constraints": "One on each line, such as p(a) + p(b) = 3/10, or 1 p(a) + 2 p(b) = 0.9.",
}


class MaxentPage(BasePage[Settings]):
    """The state has "outcomes", "constraints" and "weights" as typed, and "step" (None: the solution)."""

    name = "labs/maxent"
    title = "Maximum entropy"
    uses_context = uses_corpus = uses_models = False

    def build(self) -> None:
        self._solved: tuple[tuple[str, str], SolvedProblem] | None = None
        self.outcomes, self.constraints = self._box("outcomes"), self._box("constraints")
        self.weights = QLineEdit(placeholderText="such as 4 2", clearButtonEnabled=True)
        named(self.weights, "Weights", "Try weights of your own: one for each constraint, then the filler's.")
        self.weights.textEdited.connect(lambda text: self._change(weights=text))
        self.story = label(quiet=True, wrap=True)
        self.steps = [
            button("Start", lambda: self._go(0), "Begin iterative scaling, with every weight at 1."),
            button("Back", lambda: self._go(max(self._step() - 1, 0)), "Go back a step."),
            button("Step", self._forward, "Scale each weight by observed / expected."),
            button("Solution", lambda: self._go(None), "Go to where the steps lead."),
        ]
        examples = [
            button(name, partial(self._load, e), f"An example. {e.story}") for name, e in EXAMPLES.items()
        ]
        for place, example in enumerate(examples):
            self.controls.insertWidget(place, example)
        for widget in (label("Iterative scaling", quiet=True), *self.steps):
            self.controls.addWidget(widget)
        self.controls.setSpacing(6)

        side = column(label("Outcomes"), self.outcomes, label("Constraints"), self.constraints, spacing=3)
        side.addLayout(row(label("Weights"), self.weights))
        side.addWidget(self.story)
        self.table = self.new_canvas()
        self.aside.append(self.table)
        figures, both = column(spacing=6), row()
        figures.addWidget(self.canvas, 2)
        figures.addWidget(self.table, 1)
        both.addLayout(side, 2)
        both.addLayout(figures, 5)
        self.body.addLayout(both, 1)

    def restore(self) -> None:
        for box, name in ((self.outcomes, "outcomes"), (self.constraints, "constraints")):
            box.blockSignals(True)
            box.setPlainText(str(self.state.get(name, getattr(EXAMPLES["Star"], name))))
            box.blockSignals(False)
        self.weights.setText(str(self.state.get("weights", "")))

    def refresh(self) -> None:
        typed = self.outcomes.toPlainText(), self.constraints.toPlainText()
        self.story.setText("".join(each.story for each in EXAMPLES.values() if each.outcomes == typed[0]))

        def ready(result: SolvedProblem) -> None:
            self._solved = typed, result
            self.invalidate()

        if not self._solved or self._solved[0] != typed:
            self.compute(solved, *typed, then=ready)
            return
        plot, table = maxent_figures(self._solved[1], self.state.get("step"), self.weights.text())
        self.canvas.show_figure(plot)
        self.table.show_figure(table)
        self.table.fit_rows(min(len(table.rows), 4))
        self.table.show()

    def _box(self, name: str) -> QPlainTextEdit:
        box = QPlainTextEdit(tabChangesFocus=True, placeholderText=_HELP[name])
        named(box, name.capitalize(), _HELP[name])
        box.setMinimumHeight(2 * self.fontMetrics().height())
        box.textChanged.connect(lambda: self._edit(**{name: box.toPlainText()}))
        return box

    def _change(self, **changes: Any) -> None:
        self.state.update(changes)
        self.invalidate()

    def _edit(self, **texts: str) -> None:
        """Weights and steps belong to the old constraints."""
        self.state.update(texts)
        self.session.touch()
        self._go(None)

    def _load(self, example: MaxentExample) -> None:
        for box, text in ((self.outcomes, example.outcomes), (self.constraints, example.constraints)):
            box.selectAll()
            box.insertPlainText(text)  # unlike setPlainText, this can be undone

    def _step(self) -> int:
        """The step on show. The solution counts as the last."""
        last, step = len(self._solved[1].steps) - 1 if self._solved else 0, self.state.get("step")
        return last if step is None else min(step, last)

    def _forward(self) -> None:
        self._go(0 if self.state.get("step") is None else self._step() + 1)

    def _go(self, step: int | None) -> None:
        self.weights.clear()
        self._change(step=step, weights="")
