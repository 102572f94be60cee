"""A temporary folder for each running window, and clearing up after those that died."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from lmexplorer.core.errors import UserError
from lmexplorer.core.folders import own_folder

RECOVERY = "recovery.lmxp"
_DRAFTS = "drafts"
_KEEP_DELETING = """
import os, shutil, sys, time
deadline = time.monotonic() + 30
while os.path.exists(sys.argv[1]) and time.monotonic() < deadline:
    time.sleep(0.2)
    shutil.rmtree(sys.argv[1], ignore_errors=True)
"""


def _lock(folder: Path) -> FileLock:
    # The system lets go of the lock when its owner dies, however that happens.
    return FileLock(folder / "lock", timeout=0, thread_local=False)


def note_draft(folder: Path, draft: Path) -> None:
    """List a file that a worker is about to write, wherever it is, in case the worker is killed."""
    if draft.parent != folder.resolve():
        with suppress(OSError), (folder / _DRAFTS).open("ab") as listed:
            listed.write(os.fsencode(draft) + b"\0")


def _clear_drafts(folder: Path) -> None:
    with suppress(OSError):
        # What follows the last separator is empty, or a name that was cut short.
        for name in (folder / _DRAFTS).read_bytes().split(b"\0")[:-1]:
            if name.endswith(b".part"):
                with suppress(OSError):
                    Path(os.fsdecode(name)).unlink()
        (folder / _DRAFTS).unlink()


class WorkingFolder:
    """Holds one window's transfer files and the recovery copy of its unsaved work."""

    def __init__(self) -> None:
        self.root = own_folder("cache") / "scratch"
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            # Held so that another window cannot take the new folder for a dead one before it is locked.
            with FileLock(self.root / "lock"):
                self.folder = Path(tempfile.mkdtemp(dir=self.root))
                self._lock = _lock(self.folder)
                self._lock.acquire()
            self.transfers = self.folder / "transfers"
            self.transfers.mkdir()
        except OSError as error:
            raise UserError(
                f"Cannot make a working folder in {self.root}: {error.strerror}. "
                "Set LMEXPLORER_HOME to a folder that can be written to."
            ) from error

    @property
    def recovery(self) -> Path:
        """Where unsaved work is kept in case of a crash."""
        return self.folder / RECOVERY

    def clear_abandoned(self) -> list[Path]:
        """Delete what dead windows left behind, but for their unsaved work, which is returned."""
        unsaved = {}
        with FileLock(self.root / "lock"):
            for folder in self.root.iterdir():
                if folder == self.folder or not folder.is_dir():
                    continue
                with suppress(Timeout, OSError):
                    with _lock(folder):
                        pass
                    _clear_drafts(folder)
                    recovery = folder / RECOVERY
                    shutil.rmtree(folder / "transfers" if recovery.exists() else folder, ignore_errors=True)
                    if recovery.exists():
                        unsaved[recovery] = recovery.stat().st_mtime
        return sorted(unsaved, key=unsaved.__getitem__, reverse=True)

    def close(self) -> None:
        _clear_drafts(self.folder)
        # While the lock is held, so that a window that is starting does not take this for a crash.
        with suppress(OSError):
            self.recovery.unlink()
        self._lock.release()
        shutil.rmtree(self.folder, ignore_errors=True)

    def delete_after_exit(self) -> None:
        """Windows deletes no file that we still have mapped, so a small process that outlives us does."""
        if sys.platform == "win32" and self.folder.exists():
            command = [sys.executable, "-I", "-S", "-c", _KEEP_DELETING, str(self.folder)]
            nothing = subprocess.DEVNULL
            with suppress(OSError):  # the next window will clear it
                subprocess.Popen(
                    command,
                    stdin=nothing,
                    stdout=nothing,
                    stderr=nothing,
                    creationflags=subprocess.CREATE_NO_WINDOW,
                )
