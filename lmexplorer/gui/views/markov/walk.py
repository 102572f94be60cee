"""A random walk that writes text."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent

from lmexplorer.figures.spec import Graph, Passage
from lmexplorer.gui.views.markov.base import ChainPage
from lmexplorer.gui.widgets.parts import button
from lmexplorer.topics.markov.chain import Transition
from lmexplorer.topics.markov.walk_figure import WalkOptions, random_walk


class WalkPage(ChainPage[WalkOptions]):
    name = "markov/walk"
    part_of = "markov/graph"
    title = "Random walk"

    def build(self) -> None:
        super().build()
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._tick)
        self.play = button("Play", lambda: self._play(not self._clock.isActive()), "Keep walking, or pause.")
        step = button("Step", self._step, "Take one arc, chosen by its probability.")
        self.menu.addAction("Start another walk", self._again)
        for widget in (step, self.play):
            self.controls.insertWidget(0, widget)
        self.text = self.new_canvas()
        self.body.addWidget(self.text)

    def restore(self) -> None:
        self._drawn_for: object = None
        self._walk: list[Transition] = []

    def refresh(self) -> None:
        (named_model, chain), options = self.chain(), self.options
        if (interval := round(1000 / options.speed)) != self._clock.interval():
            self._clock.setInterval(interval)
        if (about := (chain, self.context, options.seed)) != self._drawn_for:
            if self._drawn_for is not None:
                self.state["steps"] = 0
            self._drawn_for, self._walk = about, []
        self.compute(
            random_walk,
            named_model,
            chain,
            self.context,
            options,
            self._walk,
            int(self.state.get("steps", 0)),
            then=self._show,
            at_once=bool(chain.ngram),
        )

    def say(
        self, sentence: str, button: str | None = None, action: Callable[[], object] | None = None
    ) -> None:
        super().say(sentence, button, action)
        self._play(False)
        self.text.hide()

    def hideEvent(self, event: QHideEvent) -> None:
        self._play(False)
        super().hideEvent(event)

    def _show(self, result: tuple[list[Transition], Graph, Passage]) -> None:
        self._walk, graph, text = result
        self.canvas.show_figure(graph)
        if self._walk:
            self.text.show_figure(text)
        else:
            self.text.show_message("Press Play or Step, and the walk writes its text here.")
        self.text.setFixedHeight(round(5.2 * self.fontMetrics().height()))
        self.text.show()

    def _play(self, playing: bool) -> None:
        self.play.setText("Pause" if playing else "Play")
        if playing:
            self._clock.start()
            self._step()
        else:
            self._clock.stop()

    def _tick(self) -> None:
        if not self.busy:
            self._step()

    def _step(self) -> None:
        self.state["steps"] = self.state.get("steps", 0) + 1
        self.invalidate()

    def _again(self) -> None:
        self.set_options(replace(self.options, seed=(self.options.seed + 1) % 2**31))
