"""Writing a file on behalf of a dialog, which the user may close meanwhile."""

from pathlib import Path

from PySide6.QtWidgets import QDialog, QLabel
from shiboken6 import isValid

from lmexplorer.gui.services import Services
from lmexplorer.project.jobs import Args, JobFunction


def save_from_dialog(
    services: Services,
    dialog: QDialog,
    status: QLabel,
    path: Path,
    function: JobFunction[*Args, None],
    *args: *Args,
) -> None:
    """Close the dialog once `function` has written `path`. If it is closed first, the save still finishes."""

    def saved() -> None:
        services.status.emit(f"Saved {path}")
        if isValid(dialog):
            dialog.accept()

    def failed(problem: str) -> None:
        if isValid(dialog) and dialog.isVisible():
            status.setText(problem)
        else:
            services.session.failed.emit(problem)

    status.setText("Saving…")
    services.session.writer.write(function, *args, then=saved, failed=failed)
