"""The base of every page: its options and state, and refreshing only while in sight."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar, Generic, TypeVar, cast, get_args
from weakref import WeakSet

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings
from lmexplorer.core.store import Record
from lmexplorer.gui.canvas.column_menu import ColumnMenu
from lmexplorer.gui.services import Services
from lmexplorer.gui.views.canvas_page import CanvasPage
from lmexplorer.gui.views.missing_models import way_to_a_model
from lmexplorer.gui.widgets.form import SettingsBar
from lmexplorer.gui.widgets.parts import STRETCH, ElidedLabel, column, row
from lmexplorer.gui.widgets.pickers import SavedPicker
from lmexplorer.models.base import Model
from lmexplorer.project.lessons.scene import PageInputs
from lmexplorer.project.project import Holdings, ShelfEntry
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.named_model import NamedModel

OptionsT = TypeVar("OptionsT", bound=Settings)


class NothingToShow(Exception):
    """Raised in `refresh` to put one sentence, and perhaps a button, in place of the figure."""

    def __init__(self, sentence: str, button: str | None = None, action: Callable[[], object] | None = None):
        super().__init__(sentence, button, action)


class BasePage(CanvasPage, Generic[OptionsT]):
    """A page may add widgets in `build`, and draws in `refresh`.

    Its options are named in brackets, as in `BasePage[SweepOptions]`, or `BasePage[Settings]` for none.
    They are shown above the canvas, and kept in the project.
    """

    name: ClassVar[str]
    """The tab and the page, such as "perplexity/sweep". Saved projects and lessons refer to it."""
    title: ClassVar[str]
    part_of: ClassVar[str] = ""
    """The name of another page, whose "Show" list offers this one. It then has no button of its own."""
    view_title: ClassVar[str] = ""
    """What that list calls it, if not its `title`."""
    options_type: ClassVar[type[Settings]]
    uses_context: ClassVar[bool] = True
    uses_models: ClassVar[bool] = True
    uses_corpus: ClassVar[bool] = True
    shows_corpus: ClassVar[bool] = True
    """False if its figures come from the models alone, so that a lesson's step needs no other corpus."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for base in cls.__dict__.get("__orig_bases__", ()):
            options = get_args(base)[0]
            if isinstance(options, type):
                cls.options_type = options

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.session = services.session
        self.model_corpus: Corpus | None = None
        """A page about one model sets this to the model's own corpus, in `refresh`."""
        self.bar = SettingsBar(self.options_type())
        self.controls = row(self.bar, STRETCH, spacing=14)
        self.body = column(self.controls, spacing=6)
        self.body.addWidget(self.canvas, 1)
        self.setLayout(self.body)

        self._outdated = True
        self._inputs: object = None
        self._drawn_with: WeakSet[Model | Corpus] = WeakSet()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._refresh)
        self.build()
        self._restore()
        self.bar.changed.connect(self._options_changed)
        self.hidden_columns.changed.connect(self._keep_hidden_columns)
        self.session.project_changed.connect(self._restore)
        for event in (
            self.session.corpus_changed,
            self.session.shelf_changed,
            self.session.context_changed,
            self.session.activity_changed,
        ):
            event.connect(self._session_changed)
        self.session.shelf_changed.connect(self._tidy_if_hidden)

    def build(self) -> None:
        """Add to `controls`, the row above the canvas, or to `body`, the column that holds both."""

    def restore(self) -> None:
        """Set any widgets of the page's own from `state`. Called at first, and when another project opens."""

    def refresh(self) -> None:
        """Draw: at once if that takes a few milliseconds on any corpus, and otherwise through `compute`."""
        raise NotImplementedError

    def forget(self, kept: Holdings) -> None:
        """Let go of any model or corpus that is not `kept`, and of what was made from it.

        It is called when one has left the project, and the page has to `refresh` before it shows anything.
        """
        self.model_corpus = None
        self.clear_canvases()

    def clicked(self, key: Any) -> None:
        self.services.follow(key, self.model_corpus)

    @property
    def state(self) -> Record:
        """Saved with the project."""
        return self.session.view_state(self.name)

    @property
    def options(self) -> OptionsT:
        return cast(OptionsT, self.bar.settings())

    def set_options(self, options: OptionsT) -> None:
        self.bar.set_settings(options)
        self._options_changed()

    @property
    def shown(self) -> str:
        """Which of its figures a page with several is showing. The manual may have a passage for each."""
        with suppress(UserError):  # an option is half typed
            return str(self.options.values().get("show", ""))
        return ""

    def switch_to(self, shown: str) -> None:
        """With an empty `shown`, to its usual figure."""
        show = shown or self.options_type.fields()["show"].default
        self.state["options"] = self.state.get("options", {}) | {"show": show}
        self._restore()

    @property
    def context(self) -> str:
        return self.session.project.context

    @property
    def corpus(self) -> Corpus:
        """The `model_corpus`, or else the current one."""
        return self.model_corpus or self.require_corpus()

    def require_corpus(self) -> Corpus:
        """With none open, the page says so."""
        if self.session.corpus is None:
            loading = self.session.loading
            raise NothingToShow("Reading the corpus…" if loading else "Open a corpus from the File menu.")
        return self.session.corpus

    def ticked_models(
        self,
        accept: Callable[[Model], bool] = lambda _: True,
        kind: str = "modified-kneser-ney",
        need: str = "",
    ) -> list[NamedModel]:
        """The ticked models that suit this page. With none, it says `need` and offers to add a `kind`."""
        project = self.session.project
        if found := [named_model for named_model in project.named_models() if accept(named_model.model)]:
            return found
        for entry in project.entries:
            if entry.ticked and entry.model and entry.status == "missing" and accept(entry.model):
                raise NothingToShow(f"{entry.label} is not on this computer. Its card offers to fetch it.")
        self.require_corpus()
        raise NothingToShow(*way_to_a_model(self.services, accept, kind, need))

    def lesson_inputs(self) -> PageInputs:
        """What a step of a lesson needs to show this. It holds nothing that is out of sight."""
        project = self.session.project
        state = dict(self.state)
        for picker in self.findChildren(SavedPicker):
            if picker.wanted != picker.currentText():
                state.pop(picker.key, None)
        options = state.get("options", {})
        state["options"] = {name: options[name] for name in options if name not in self.bar.unused}
        columns = {name for menu in self.findChildren(ColumnMenu) for name in menu.table.names}
        state["hidden_columns"] = sorted(self.hidden_columns.names & columns)
        inputs = PageInputs({self.name: state}, self.context if self.uses_context else "")
        origins = (each.origin for each in project.readings() if each.corpus is self.model_corpus)
        if self.uses_corpus and self.shows_corpus and (corpus := next(origins, project.current)):
            inputs.corpora = [corpus]
            inputs.entries = [
                each for each in project.entries_of(corpus) if each.ticked and each.status == "ready"
            ]
        if self.uses_models:
            inputs.entries = self.ticked_entries()
        return inputs

    def ticked_entries(self) -> list[ShelfEntry]:
        return [entry for entry in self.session.project.entries if entry.ticked]

    def add_hint(self, text: str) -> QWidget:
        """Say what to click, at the right of the controls."""
        hint = ElidedLabel(text, quiet=True)
        hint.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.controls.addWidget(hint, 1)
        return hint

    @property
    def is_drawn(self) -> bool:
        """Whether its figures are those of its present inputs."""
        return not (self._outdated or self.busy)

    def invalidate(self) -> None:
        """Ask for a `refresh`: now if the page is in sight, and otherwise when it next is."""
        super().invalidate()
        self._outdated = True
        if self.isVisible():
            self._timer.start()

    def showEvent(self, event: QShowEvent) -> None:
        if self._outdated:
            self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.busy and not event.spontaneous():
            self.invalidate()
        self._tidy_if_hidden()

    def _tidy_if_hidden(self) -> None:
        if self._outdated and not self.isVisible():
            self._forget_what_has_gone()

    def _forget_what_has_gone(self) -> None:
        if self._drawn_with and not self._drawn_with <= (kept := self.session.holdings()):
            self._drawn_with &= kept
            self.forget(kept)

    def _current_inputs(self) -> object:
        project = self.session.project
        models = [(e.label, e.ticked, not e.named_model, e.model or e.status) for e in project.entries]
        waiting = project.corpus is None and self.session.loading is not None
        corpora = project.corpus, [each.corpus for each in project.corpora]
        return corpora, waiting, self.uses_context and project.context, self.uses_models and models

    def _session_changed(self) -> None:
        if (inputs := self._current_inputs()) != self._inputs:
            self._inputs = inputs
            self.invalidate()

    def _options_changed(self) -> None:
        with suppress(UserError):
            self.state["options"] = self.options.values()
        self.invalidate()

    def _keep_hidden_columns(self) -> None:
        self.state["hidden_columns"] = sorted(self.hidden_columns.names)

    def _restore(self) -> None:
        saved = self.state.get("hidden_columns")
        self.hidden_columns.set_names(map(str, saved) if isinstance(saved, list) else ())
        self.bar.set_settings(self.options_type())
        with suppress(UserError):
            self.bar.set_settings(self.options_type.parse(self.state.get("options", {})))
        self.restore()
        self._inputs = self._current_inputs()
        self.invalidate()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        self._outdated, self.problem, self.model_corpus = False, "", None
        if self.uses_corpus or self.uses_models:
            self._drawn_with |= self.session.holdings()
        self.services.page_refreshed.emit()
        try:
            self.refresh()
        except NothingToShow as reason:
            self._forget_what_has_gone()
            self.say(*reason.args)
        except UserError as error:
            self.fail(str(error))
