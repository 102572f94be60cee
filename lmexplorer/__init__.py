"""Explore n-gram, maximum-entropy and neural language models. See docs/commands.md."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lmexplorer.api import UserError, load_corpus, load_model, train

__all__ = ["UserError", "load_corpus", "load_model", "train"]


def __getattr__(name: str) -> Any:
    # On first use, so that the window can start a worker before anything heavy is imported.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from lmexplorer import api

    return getattr(api, name)
