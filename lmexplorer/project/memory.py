"""Giving memory back when models and corpora are removed."""

import ctypes
import sys
from dataclasses import dataclass
from typing import Self

from lmexplorer.project.jobs import Pool
from lmexplorer.project.pretrained import references
from lmexplorer.project.project import Project
from lmexplorer.project.workers import transfer

_LARGE_TOKENS = 1_000_000
"""A smaller corpus is not worth the wait for a new worker."""


@dataclass(frozen=True)
class _InUse:
    """It holds only ids and checksums, so that it keeps nothing alive."""

    entries: set[int]
    large_corpora: set[int]
    networks: set[str]

    @classmethod
    def of(cls, projects: list[Project]) -> Self:
        corpora = [each for project in projects for each in project.corpora]
        entries = [each for project in projects for each in project.with_members(project.entries)]
        return cls(
            {id(each) for each in (*corpora, *entries)},
            {id(each) for each in corpora if len(each.corpus.train) >= _LARGE_TOKENS},
            {reference.checksum for each in entries if each.model for reference in references(each.model)},
        )


def _trim_heap() -> None:
    """glibc keeps what has been freed in the middle of its heap until it is asked to give it back."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


class MemoryRelease:
    """A removed model stays in the project for undoing, but its arrays wait in their transfer files."""

    def __init__(self, pool: Pool) -> None:
        self._pool, self._in_use = pool, _InUse.of([])

    def check(self, *projects: Project) -> None:
        """Call with the open projects, after any change to their shelves."""
        before, now = self._in_use, _InUse.of(list(projects))
        self._in_use = now
        if before.entries - now.entries:
            transfer.page_out()
            _trim_heap()
        if before.networks - now.networks:
            from lmexplorer.models.pretrained.model import close_networks  # late, since it is slow to import

            close_networks()
        if before.networks - now.networks or before.large_corpora - now.large_corpora:
            self._pool.end_idle_workers()
