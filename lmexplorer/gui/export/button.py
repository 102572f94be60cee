"""The Export button: whatever figures are in sight, to a file or to the report."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from lmexplorer.figures.report.contents import shortened
from lmexplorer.figures.spec import Figure, Panels, Table
from lmexplorer.gui.key_names import with_native_keys
from lmexplorer.gui.services import Services
from lmexplorer.gui.views.tabs import Tabs
from lmexplorer.gui.widgets.parts import tell, tip

_LONGEST_NAME = 48
_TOP_ROWS = 20


def _name(figure: Figure) -> str:
    if isinstance(figure, Panels) and not figure.title:
        return " + ".join(dict.fromkeys(map(_name, figure.figures[:2])))
    title = figure.title if len(figure.title) <= _LONGEST_NAME else f"{figure.title[:_LONGEST_NAME]}…"
    return title.replace("&", "&&") or ("The table" if isinstance(figure, Table) else "The figure")


def _is_on_screen(figure: Figure) -> bool:
    """A table with no columns only stands for its `whole`."""
    return not isinstance(figure, Table) or bool(figure.columns)


class ExportButton(QPushButton):
    def __init__(self, services: Services, tabs: Tabs) -> None:
        super().__init__("Export")
        self.setToolTip(
            tip(with_native_keys("Save a figure of this page as a picture or as data (Ctrl+Shift+E)."))
        )
        self.services, self.tabs = services, tabs
        self._runner = services.jobs.runner(self)
        self.choices = QMenu(self)
        self.choices.aboutToShow.connect(self._fill)
        self.setMenu(self.choices)
        services.export.connect(self.export)
        services.collect.connect(self.collect)

    def export(self, figure: Figure | None) -> None:
        from lmexplorer.gui.export.dialog import ExportDialog

        if figure and figure.whole:
            self.services.status.emit("Gathering what is not on screen…")
            self._runner.run(figure.whole, done=self.export, failed=lambda reason: tell(self, reason))
        elif figure:
            ExportDialog(figure, self.services, self).open()

    def collect(self, figure: Figure | None) -> None:
        if figure:
            report = self.services.session.own_project.report
            report.add(figure)
            self.services.session.touch(self.services.session.own_project)
            self.services.status.emit(
                "Added to the report. To write in it or save it, choose Export ▸ Open the report…"
            )

    def _collect_all(self, figures: list[Figure]) -> None:
        for figure in figures:
            self.collect(figure)

    def export_main(self) -> None:
        self.export(self._main())

    def collect_main(self) -> None:
        self.collect(self._main())

    def show_report(self) -> None:
        from lmexplorer.gui.export.report import ReportDialog

        project = self.services.session.own_project
        dialog = ReportDialog(project.report, self.services, self)
        dialog.changed.connect(lambda: self.services.session.touch(project))
        dialog.open()

    def _main(self) -> Figure | None:
        if not self.isEnabled():  # a lesson's question hides the page
            return None
        if not (figures := self.tabs.page.figures_to_export()):
            self.services.status.emit("There is no figure on this page yet.")
        return figures[0] if figures else None

    def _fill(self) -> None:
        figures, menu = self.tabs.page.figures_to_export(), self.choices
        menu.clear()
        for figure in figures:
            menu.addAction(f"Save: {_name(figure).removesuffix('…')}…", partial(self.export, figure))
            if figure.whole and _is_on_screen(figure):
                part = replace(figure, whole=None)
                menu.addAction("Save only the part on screen…", partial(self.export, part))
        menu.addSeparator()
        on_screen = list(filter(_is_on_screen, figures))
        for figure in on_screen:
            menu.addAction(f"Add to the report: {_name(figure)}", partial(self.collect, figure))
            if isinstance(figure, Table) and len(figure) > 2 * _TOP_ROWS:
                top = shortened(figure, _TOP_ROWS)
                menu.addAction(f"Add only its first {_TOP_ROWS} rows", partial(self.collect, top))
        if len(on_screen) > 1:
            menu.addAction("Add all to the report", partial(self._collect_all, on_screen))
        menu.addSeparator()
        menu.addAction(
            f"Open the report ({len(self.services.session.own_project.report.items)})…", self.show_report
        )
