"""Choosing between hypotheses with the ticked models."""

from dataclasses import dataclass
from pathlib import Path

from lmexplorer.core.settings import Settings, setting
from lmexplorer.gui.dialogs.files import choose_files
from lmexplorer.gui.views.application import ApplicationPage
from lmexplorer.gui.views.page import NothingToShow
from lmexplorer.gui.widgets.parts import label, row
from lmexplorer.gui.widgets.pickers import ModelPicker
from lmexplorer.topics.labs.examples import example, title_of
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.sentences.hypotheses import rescoring
from lmexplorer.topics.sentences.hypotheses.figures import accuracies, figure

_EXAMPLE = "Sound-alikes (model-written)"


@dataclass(frozen=True)
class HypothesesView(Settings):
    text: str = setting(
        "the {big:0.4/pig:0.6} dog",
        "Alternatives go in braces, with “/” between them. A number after a colon is P(sound | word).",
        label="Heard",
    )


@dataclass(frozen=True)
class HypothesesOptions(rescoring.RescoringSettings, HypothesesView):
    pass


class HypothesesPage(ApplicationPage[HypothesesOptions]):
    """`state` keeps the "name" and "lines" of the user's own file."""

    name = "sentences/hypotheses"
    title = "Hypotheses"
    help = "Choose between things that sound alike, by Bayes' rule."

    def build(self) -> None:
        super().build()
        self.picker = ModelPicker("Which of the ticked models ranks the hypotheses.")
        self.picker.setMinimumContentsLength(8)
        self.picker.picked.connect(self.invalidate)
        self.side.insertLayout(0, line := row(label("Model"), self.picker))
        line.setStretch(1, 1)
        source = example("hypotheses.txt")
        self._example = title_of(source), rescoring.read_lines(source.paths[0], encoding="utf-8")

    def restore(self) -> None:
        self.cancel(self.scores)
        self._scored: object = None
        self._use("lines" in self.state)

    def refresh(self) -> None:
        try:
            named_models = self.ticked_models(
                lambda model: model.normalised, need="This needs a model that gives probabilities."
            )
        except NothingToShow:
            self.cancel(self.scores)
            self.scores.show_message("No score yet.")
            self._scored = None
            raise
        named_model, weight = self.picker.pick(named_models), self.options.weight
        name, lines = (self.state.get("name", ""), self.state["lines"]) if self._own else self._example
        if (inputs := ([(each.label, each.model) for each in named_models], lines, weight)) != self._scored:
            self._scored = inputs
            self.compute(accuracies, named_models, name, lines, weight, on=self.scores)
        lattice = rescoring.parse(self.options.text)
        self.compute(
            rescoring.rank,
            named_model.model,
            lattice,
            weight,
            then=lambda found: self._draw(named_model, found),
        )

    def _draw(self, named_model: NamedModel, found: list[rescoring.Hypothesis]) -> None:
        if found:
            self.canvas.show_figure(figure(named_model, found, self.options.weight))
        else:
            self.say(f"{named_model.label} gives every hypothesis a probability of zero.")

    def _use(self, own: bool) -> None:
        self._own, name = own, f"Yours: {self.state.get('name', '')}"
        choices = {_EXAMPLE: lambda: self._use(False)}
        if "lines" in self.state:
            choices[name] = lambda: self._use(True)
        self.offer(choices | {"Your file…": self._choose}, name if own else _EXAMPLE)
        self.remark("")
        self.invalidate()

    def _choose(self) -> None:
        def read(paths: list[Path]) -> None:
            def done(lines: list[str]) -> None:
                self.state.update(name=paths[0].name, lines=lines)
                self.session.touch()
                self._use(True)

            # The score makes way for the progress, or for what is wrong with the file.
            self._scored = None
            self.compute(rescoring.read_lines, paths[0], None, then=done, on=self.scores)

        self._use(self._own)
        choose_files(self, "Lines with alternatives", read)
