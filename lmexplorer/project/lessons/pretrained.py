"""A lesson's pretrained models: used if they are on this computer, and downloaded only on request."""

from collections.abc import Callable, Mapping

from lmexplorer.models.pretrained.names import HUB_PREFIX
from lmexplorer.project.jobs import Job
from lmexplorer.project.project import ShelfEntry
from lmexplorer.project.session import Session
from lmexplorer.project.shelf import work


class PretrainedModels:
    """`entries` are the lesson's, by their keys, and a model joins them as it goes on the shelf."""

    def __init__(self, session: Session, entries: dict[str, ShelfEntry], changed: Callable[[], None]) -> None:
        self._session, self._entries, self._changed = session, entries, changed
        self._absent: dict[str, str] = {}
        self.search: Job | None = None
        """The look for the step's models on this computer, while it lasts."""

    def want(self, names: Mapping[str, str]) -> None:
        """A step shows these. `names` has the name on Hugging Face for each key."""
        self.cancel()
        self._absent = {key: name for key, name in names.items() if not self._is_shelved(key)}

        def found(downloaded: list[str]) -> None:
            self.search = None
            for key, name in tuple(self._absent.items()):
                if name in downloaded:
                    self.fetch(key)
                    del self._absent[key]
            self._changed()

        if self._absent:
            self.search = Job(
                work.downloaded_models, (list(self._absent.values()),), found, lambda _: found([])
            )
            self._session.pool.submit(self.search)

    def to_download(self) -> dict[str, str]:
        """Those of the step that the user has yet to ask for, or whose download failed or was stopped."""
        if self.search:
            return {}
        return {key: name for key, name in self._absent.items() if not self._is_shelved(key)}

    def fetch(self, key: str) -> None:
        """Put one on the shelf, after a download if it is not on this computer."""
        session = self._session
        self._entries[key] = session.shelf.import_model(HUB_PREFIX + self._absent[key], session.failed.emit)
        self._changed()

    def cancel(self) -> None:
        if self.search:
            self.search.cancel()
        self.search, self._absent = None, {}

    def _is_shelved(self, key: str) -> bool:
        return self._entries.get(key) in self._session.project.entries
