"""Explore n-gram, maximum-entropy and neural language models. See docs/python.md."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lmexplorer import plot as plot
    from lmexplorer.api.public import *  # noqa: F403
else:
    # The API is imported on first use, so that the window and the commands load only what they need.

    def __getattr__(name: str) -> object:
        # PySide asks each module for `__wrapped__` in mid-import, which must not load the API.
        if name.startswith("_") and name != "__all__":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        if find_spec(f"{__name__}.{name}"):
            return import_module(f"{__name__}.{name}")
        public = import_module(f"{__name__}.api.public")
        if name != "__all__" and name not in public.__all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(public, name)

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "plot"]
