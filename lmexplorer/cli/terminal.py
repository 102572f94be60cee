"""Results go to standard output; progress and notices to standard error."""

import json
import math
import sys
import time
from collections.abc import Iterable
from typing import Any

from lmexplorer.core.monitor import Monitor

_QUIET_SECONDS = 1.0
_STEPS = 1000


class Terminal(Monitor):
    """A progress bar, for work that goes on long enough to need one. Use it in a `with`."""

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._bar: Any = None

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def progress(self, fraction: float, message: str = "") -> None:
        if self._bar is None:
            if time.monotonic() - self._began < _QUIET_SECONDS or not sys.stderr.isatty():
                return
            from tqdm import tqdm

            layout = "{desc} {percentage:3.0f}% |{bar}| {remaining} left"
            self._bar = tqdm(total=_STEPS, initial=int(fraction * _STEPS), bar_format=layout, leave=False)
        self._bar.set_description_str(message, refresh=False)
        self._bar.update(int(min(fraction, 1) * _STEPS) - self._bar.n)

    def notice(self, message: str) -> None:
        (print if self._bar is None else self._bar.write)(message, file=sys.stderr)


def print_json(value: object) -> None:
    """JSON has no infinity, so that is null."""

    def finite(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: finite(each) for key, each in item.items()}
        if isinstance(item, list | tuple):
            return [finite(each) for each in item]
        return None if isinstance(item, float) and not math.isfinite(item) else item

    print(json.dumps(finite(value), ensure_ascii=False))


def print_facts(facts: Iterable[tuple[str, str]]) -> None:
    facts = list(facts)
    width = max(len(name) for name, _ in facts) + 2
    for name, value in facts:
        print(f"{name:{width}}{value}")
