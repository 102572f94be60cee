"""Opens saved models and projects. The record of an older file becomes today's here, and nowhere else."""

from contextlib import AbstractContextManager
from typing import Literal

from lmexplorer.core import store
from lmexplorer.core.files import PathLike
from lmexplorer.core.store import Record
from lmexplorer.migration.models import upgrade_model_file
from lmexplorer.migration.projects import upgrade_project


def opened(path: PathLike, kind: Literal["model", "project"]) -> AbstractContextManager[Record]:
    """The record in a file of any version, in today's form. Use it as `store.opened`."""
    upgrade = upgrade_model_file if kind == "model" else upgrade_project
    return store.opened(path, kind, upgrade)
