"""Results that are worked out once, and kept for as long as their model and their text exist."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from lmexplorer.core.monitor import Monitor
from lmexplorer.text.splits import Part


class ScoreRequest(NamedTuple):
    """Stands for `function(owner, part, monitor)`. The owner is a model, or the training text."""

    function: Callable[[Any, Part, Monitor], Any]
    owner: Any
    part: Part


class ScoreCache:
    def __init__(self) -> None:
        self._kept: WeakKeyDictionary[Part, WeakKeyDictionary[Any, dict[Any, Any]]] = WeakKeyDictionary()

    def get(self, request: ScoreRequest) -> Any:
        """None if it has not been worked out."""
        return self._results(request).get(request.function)

    def keep(self, request: ScoreRequest, result: object) -> None:
        self._results(request)[request.function] = result

    def _results(self, request: ScoreRequest) -> dict[Any, Any]:
        return self._kept.setdefault(request.part, WeakKeyDictionary()).setdefault(request.owner, {})


def score_all(requests: Sequence[ScoreRequest], monitor: Monitor) -> None:
    """Publishes each result with its request's number, so that an interruption loses only one."""
    for n, (function, owner, part) in enumerate(requests):
        monitor.publish((n, function(owner, part, monitor.step(n, len(requests)))))
