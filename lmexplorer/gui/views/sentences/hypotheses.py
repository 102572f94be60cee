"""Choosing between hypotheses with the ticked models: those of a typed line, or of an n-best list."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lmexplorer.core.monitor import Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.core.store import Record
from lmexplorer.figures.spec import Plot, Table
from lmexplorer.gui.dialogs.files import choose_files
from lmexplorer.gui.views.page import NothingToShow
from lmexplorer.gui.views.trial_page import TrialPage
from lmexplorer.gui.widgets.parts import label, row
from lmexplorer.gui.widgets.pickers import ModelPicker
from lmexplorer.models.base import Model
from lmexplorer.project.lessons.scene import PageInputs
from lmexplorer.project.project import Holdings
from lmexplorer.topics.examples import example, title_of
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.sentences.hypotheses import rescoring
from lmexplorer.topics.sentences.hypotheses.figures import accuracies, figure
from lmexplorer.topics.sentences.hypotheses.n_best import WEIGHT_HELP, NBestSettings, ScoredList, score_list
from lmexplorer.topics.sentences.hypotheses.n_best_figures import (
    NO_REFERENCES,
    NBestShow,
    n_best_figures,
    notices,
)
from lmexplorer.topics.sentences.hypotheses.n_best_reading import NBestReading, n_best_table, read_n_best
from lmexplorer.topics.sentences.hypotheses.references import references_table, with_references
from lmexplorer.topics.sentences.stored_table import StoredTable

_LINES, _LIST, _OWN = "lines", "list", "own"
_EXAMPLES = {_LINES: "Sound-alikes (model-written)", _LIST: "An n-best list (model-written)"}


@dataclass(frozen=True)
class HypothesesView(Settings):
    text: str = setting(
        "the {big:0.4/pig:0.6} dog",
        "Alternatives go in braces, with “/” between them. A number after a colon is P(sound | word).",
        label="Heard",
    )


@dataclass(frozen=True)
class NBestView(Settings):
    show: NBestShow = setting(  # noqa: RUF009 (its choices are strings)
        "hypotheses",
        "Each utterance's hypotheses, best first; each model's choice; or the error rate at every weight.",
    )
    list_weight: float = setting(1.0, WEIGHT_HELP, label="Model weight", low=0)
    penalty: float = setting(0.0, NBestSettings.fields()["penalty"].help, label="Word penalty")


@dataclass(frozen=True)
class HypothesesOptions(NBestReading, NBestView, rescoring.RescoringSettings, HypothesesView):
    pass


def _read_file(path: Path, monitor: Monitor) -> Record:
    if (table := n_best_table(path)) is not None:
        return {"name": path.name, "table": table.state()}
    return {"name": path.name, "lines": rescoring.read_lines(path)}


def _read_references(path: Path, data: Record, reading: NBestReading, monitor: Monitor) -> Record:
    references = references_table(path)
    with_references(read_n_best(StoredTable.restore(data["table"]), reading), references)
    return data | {"references": references.state()}


def _score(
    data: Record, reading: NBestReading, named_models: list[NamedModel], monitor: Monitor
) -> ScoredList:
    n_best = read_n_best(StoredTable.restore(data["table"]), reading)
    if "references" in data:
        n_best = with_references(n_best, StoredTable.restore(data["references"]))
    return score_list(n_best, named_models, monitor)


class HypothesesPage(TrialPage[HypothesesOptions]):
    """The state's "own" is the user's file: its "name", and its "lines" or its "table" and "references"."""

    name = "sentences/hypotheses"
    title = "Hypotheses"
    shows_corpus = False

    def build(self) -> None:
        super().build()
        self.picker = ModelPicker("Which of the ticked models ranks the hypotheses.", lambda: self.state)
        self.picker.setMinimumContentsLength(8)
        self.picker.picked.connect(self.invalidate)
        self.side.insertLayout(0, line := row(label("Model"), self.picker))
        line.setStretch(1, 1)
        for name in ("list_weight", "penalty"):
            box = self.bar.editors[name].control
            box.setClearButtonEnabled(False)
            box.setFixedWidth(8 * self.fontMetrics().horizontalAdvance("0"))
        self._scored_for: tuple[list[tuple[str, Model]], object] | None = None
        """The models and options behind the scores on show."""
        self._scored_list: ScoredList | None = None
        lines, n_best = example("hypotheses.txt"), example("n-best.tsv")
        table = n_best_table(n_best.paths[0], "utf-8")
        assert table is not None
        self._examples: dict[str, Record] = {
            _LINES: {"name": title_of(lines), "lines": rescoring.read_lines(lines.paths[0], "utf-8")},
            _LIST: {"table": table.state() | {"name": title_of(n_best)}},
        }

    def restore(self) -> None:
        self._use(self.state.get("data", _LINES))

    @property
    def shown(self) -> str:
        return _LIST if "table" in self._data else _LINES

    def switch_to(self, shown: str) -> None:
        self._use(shown or _LINES)

    def refresh(self) -> None:
        is_list = "table" in self._data
        try:
            named_models = self.ticked_models(
                lambda model: is_list or model.normalised, need="This needs a model that gives probabilities."
            )
        except NothingToShow:
            self._forget_scores()
            raise
        if is_list:
            self._refresh_list(named_models)
        else:
            self._refresh_line(named_models)

    def fail(self, problem: str) -> None:
        super().fail(problem)
        if "table" in self._data:
            self._forget_scores()

    def _refresh_line(self, named_models: list[NamedModel]) -> None:
        named_model, weight = self.picker.pick(named_models), self.options.weight
        if (inputs := ([(each.label, each.model) for each in named_models], weight)) != self._scored_for:
            self._scored_for = inputs
            self.compute(
                accuracies, named_models, self._data["name"], self._data["lines"], weight, on=self.scores
            )

        def draw(found: list[rescoring.Hypothesis]) -> None:
            if found:
                self.canvas.show_figure(figure(named_model, found, weight))
            else:
                self.say(f"{named_model.label} gives every hypothesis a probability of zero.")

        self.compute(rescoring.rank, named_model.model, rescoring.parse(self.options.text), weight, then=draw)

    def _refresh_list(self, named_models: list[NamedModel]) -> None:
        """The models score the list once. A new weight or penalty only adds the scores up again."""
        shown, reading = named_models.index(self.picker.pick(named_models)), self._reading()
        settings = NBestSettings(self.options.list_weight, self.options.penalty)
        inputs = [(each.label, each.model) for each in named_models], reading

        def weigh(scored: ScoredList) -> None:
            self._scored_for, self._scored_list = inputs, scored
            self.remark(" ".join(notices(scored)))
            self.compute(n_best_figures, scored, shown, settings, self.options.show, then=draw)

        def draw(figures: tuple[Table | Plot, Table | None]) -> None:
            self.canvas.show_figure(figures[0])
            if figures[1]:
                self.scores.show_figure(figures[1])
            else:
                self.scores.show_message(NO_REFERENCES, "Open references…", self._choose_references)

        if self._scored_list and inputs == self._scored_for:
            weigh(self._scored_list)
        else:
            self._forget_scores()
            self.compute(_score, self._data, reading, named_models, then=weigh)

    def _reading(self) -> NBestReading:
        """The examples are read as they were written, whatever is set for the user's own list."""
        values = {name: getattr(self.options, name) for name in NBestReading.fields()}
        return NBestReading(**values) if self.state.get("data") == _OWN else NBestReading(base=values["base"])

    def lesson_inputs(self) -> PageInputs:
        inputs = super().lesson_inputs()
        if self.state.get("data") != _OWN:
            inputs.views[self.name].pop(_OWN, None)
        return inputs

    def forget(self, kept: Holdings) -> None:
        if not self._scored_for or any(model not in kept for _, model in self._scored_for[0]):
            super().forget(kept)
            self._forget_scores()

    def _forget_scores(self) -> None:
        self.cancel(self.scores)
        self.scores.show_message("No score yet.")
        self._scored_for = self._scored_list = None

    def _use(self, key: str) -> None:
        self.state["data"], titles = key, dict(_EXAMPLES)
        if own := self.state.get(_OWN):
            titles[_OWN] = f"Yours: {own['name']}"
        self._data: Record = self.state[_OWN] if key == _OWN else self._examples[key]
        is_list = "table" in self._data
        choices: dict[str, Callable[[], object]] = {
            title: partial(self._use, each) for each, title in titles.items()
        }
        choices["Your file…"] = partial(
            self._choose, "An n-best list, or lines with alternatives", _read_file
        )
        if key == _OWN and is_list:
            choices["References for it…"] = self._choose_references
        self.offer(choices, titles[key])
        shown = [*NBestView.fields(), "base"] if is_list else ["text", "weight"]
        self.bar.show_only([*shown, *NBestReading.fields()] if is_list and key == _OWN else shown)
        self.controls.setStretch(0, 0 if is_list else 1)
        self.halves.setStretch(0, 10 if is_list else 8)
        self._forget_scores()
        self.remark("")
        self.invalidate()

    def _choose_references(self) -> None:
        self._choose("References", partial(_read_references, data=self._data, reading=self._reading()))

    def _choose(self, title: str, read: Callable[..., Record]) -> None:
        def done(own: Record) -> None:
            self.state[_OWN] = own
            self.session.touch()
            self._use(_OWN)

        def chosen(paths: list[Path]) -> None:
            # The score makes way for the progress, or for what is wrong with the file.
            self._forget_scores()
            self.compute(read, paths[0], then=done, on=self.scores)

        self.data.setCurrentIndex([*_EXAMPLES, _OWN].index(self.state["data"]))
        choose_files(self, title, chosen)
