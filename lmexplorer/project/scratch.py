"""A temporary folder for each running window, and clearing up after those that died."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from lmexplorer.core.errors import UserError
from lmexplorer.core.folders import own_folder

RECOVERY = "recovery.lmxp"


def _lock(folder: Path) -> FileLock:
    # The system lets go of the lock when its owner dies, however that happens.
    return FileLock(folder / "lock", timeout=0, thread_local=False)


class Scratch:
    def __init__(self) -> None:
        self.root = own_folder("cache") / "scratch"
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            # Held so that another window cannot take the new folder for a dead one before it is locked.
            with FileLock(self.root / "lock"):
                self.folder = Path(tempfile.mkdtemp(dir=self.root))
                self._lock = _lock(self.folder)
                self._lock.acquire()
            self.parcels = self.folder / "parcels"
            self.parcels.mkdir()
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
        unsaved = []
        with FileLock(self.root / "lock"):
            for folder in self.root.iterdir():
                if folder == self.folder or not folder.is_dir():
                    continue
                with suppress(Timeout, OSError):
                    with _lock(folder):
                        pass
                    recovery = folder / RECOVERY
                    shutil.rmtree(folder / "parcels" if recovery.exists() else folder, ignore_errors=True)
                    if recovery.exists():
                        unsaved.append(recovery)
        return sorted(unsaved, key=lambda path: path.stat().st_mtime, reverse=True)

    def close(self) -> None:
        self._lock.release()
        shutil.rmtree(self.folder, ignore_errors=True)
