"""What the LSTM and the transformer share: they read across sentences, in overlapping windows.

So the windows of a long text are scored side by side, and a prediction costs at most one window however long
its context is. The input at each position is the token before it; the first follows a sentence end.
"""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.capabilities import HasHiddenStates
from lmexplorer.models.neural.layers import BLANK
from lmexplorer.models.neural.model import NeuralModel, S
from lmexplorer.models.neural.windows import Windows
from lmexplorer.text.text import END


class WindowedModel(NeuralModel[S], HasHiddenStates[S]):
    tokens_at_once: ClassVar[int]
    """How much `read_windows` is given at a time: at least one window."""

    # The outputs of whole windows that were lately read. Threads may share a model, so it is replaced and
    # never changed in place.
    _read_lately: dict[bytes, Floats] | None = None

    @property
    @abstractmethod
    def windows(self) -> Windows: ...

    @abstractmethod
    def read_windows(self, inputs: Ints) -> Floats:
        """From (window, time) inputs to (window, time, feature) outputs."""

    @abstractmethod
    def read_window(self, inputs: Ints) -> Floats:
        """One window's outputs. It should cost one step if all but the last input were lately read."""

    def hidden_states(self, ids: Ints) -> Iterator[Floats]:
        if not len(ids):
            return
        windows, inputs = self.windows, np.r_[END, ids[:-1]]
        count = windows.number_at(len(ids) - 1) + 1
        at_once = self.tokens_at_once // windows.length
        for first in range(0, count, at_once):
            starts = windows.stride * np.arange(first, min(first + at_once, count))
            positions = starts[:, None] + range(min(windows.length, len(ids)))
            outputs = self.read_windows(inputs.take(positions, mode="clip"))
            already_given = first * windows.stride + windows.overlap if first else 0
            yield self._join(list(outputs), first)[: len(ids) - already_given]

    def document_log_probs(self, ids: Ints, starts: Ints, monitor: Monitor = SILENT) -> Floats:
        """Documents that fit one window are read side by side, those of like length together."""
        result, lengths = np.empty(len(ids)), np.diff(starts, append=len(ids))
        waiting = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
        while len(waiting):
            monitor.progress(1 - len(waiting) / len(starts), f"Scoring with {self.title}")
            start, longest = starts[waiting[0]], lengths[waiting[0]]
            if longest > self.windows.length:
                result[start : start + longest] = self.log_probs(ids[start : start + longest])
                waiting = waiting[1:]
                continue
            batch, waiting = np.split(waiting, [self.tokens_at_once // longest])
            positions = starts[batch, None] + np.arange(longest)  # (document, time)
            inputs = ids.take(positions - 1, mode="clip")
            inputs[:, 0] = END
            inside = np.arange(longest) < lengths[batch, None]
            hidden = self.read_windows(inputs)[inside]
            result[positions[inside]] = self.log_probs_after(hidden, ids[positions[inside]])
        return result

    def hidden(self, context: Ints) -> Floats:
        return self.read_window(self.last_inputs(context))[-1]

    def recent_hidden_states(self, context: Ints, last: int) -> Floats:
        first = self.windows.number_at(max(len(context) - last, 0))
        whole = [self._inputs(context, k) for k in range(first, self.windows.number_at(len(context)))]
        known = dict(self._read_lately or {})
        missing = [inputs for inputs in whole if inputs.tobytes() not in known]
        # One missing window is usually the one that has just been typed, which `read_window` remembers.
        if len(missing) > 1:
            found = list(self.read_windows(np.array(missing)))
        else:
            found = [self.read_window(inputs) for inputs in missing]
        known.update(zip((inputs.tobytes() for inputs in missing), found, strict=True))
        outputs = [known[inputs.tobytes()] for inputs in whole]
        self._read_lately = dict(list(known.items())[-2 * len(whole) - 8 :])
        return self._join([*outputs, self.read_window(self.last_inputs(context))], first)[-last - 1 :]

    def hidden_without(self, context: Ints, last: int) -> Floats:
        inputs = self.last_inputs(context)
        last = min(last, len(inputs))
        blanked = np.tile(inputs, (last, 1))
        blanked[range(last), range(-last, 0)] = BLANK
        return self.read_windows(blanked)[:, -1]

    def last_inputs(self, context: Ints) -> Ints:
        """The inputs from which the token after the context is predicted."""
        return self._inputs(context, self.windows.number_at(len(context)))

    def _inputs(self, context: Ints, window: int) -> Ints:
        span = self.windows.span(window)
        before = context[span.start - 1] if window else END
        return np.r_[before, context[span.start : span.stop - 1]].astype(np.int32)

    def _join(self, outputs: list[Floats], first: int) -> Floats:
        """The outputs of consecutive windows, from number `first`, without their overlaps."""
        overlap = self.windows.overlap
        return np.concatenate([rows[overlap if k else 0 :] for k, rows in enumerate(outputs, first)])

    def __getstate__(self) -> dict[str, Any]:
        """What was lately read is private to a model, and is not sent to a worker."""
        return {key: value for key, value in vars(self).items() if not key.startswith("_")}
