"""The training loop. Every choice goes by steps, never by the clock, so a seed always gives one model."""

import math
import time
from typing import Any, Generic, TypeVar

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.arrays import Bools, Floats, Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.base import CurvePoint
from lmexplorer.models.neural.layers import Tape, Weights
from lmexplorer.models.neural.model import NeuralModel
from lmexplorer.models.neural.optimiser import AdamW
from lmexplorer.models.score import perplexity_of
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import END

M = TypeVar("M", bound=NeuralModel)

_DEV_SAMPLE, _DEV_RUN = 8192, 512
_WARM_UP = 0.03
_PATIENCE = 0.4
"""Training stops once this share of its steps has brought no better dev perplexity."""
_CHECKPOINT_SECONDS = 2.0


class _Best(Generic[M]):
    """The weights that have done best on dev so far, and the publishing of them."""

    def __init__(self, model: M, dev: Ints, monitor: Monitor) -> None:
        self.model, self.dev, self.monitor = model, dev_sample(dev), monitor
        self.perplexity = self._measure(model)
        self.published, self.due = model, 0.0

    def challenge(self, live: M, done: float) -> float:
        """Keep a copy of `live` if it is better, and return its perplexity."""
        if (perplexity := self._measure(live)) < self.perplexity:
            self.model = type(live)(live.vocabulary, live.settings, _copy(live.weights), done)
            self.perplexity = perplexity
        return perplexity

    def publish(self) -> None:
        if self.model is not self.published and time.perf_counter() >= self.due:
            self.monitor.publish(self.model)
            self.published, self.due = self.model, time.perf_counter() + _CHECKPOINT_SECONDS

    def _measure(self, model: M) -> float:
        return perplexity_of(_loss(model.log_probs(self.dev), model.vocabulary.predicted[self.dev]))


@np.errstate(all="ignore")  # an overflow is reported as divergence
def train(start: M, corpus: Corpus, settings: Any, monitor: Monitor) -> M:
    """Go on from `start`, and return the weights that did best on dev."""
    kind, vocabulary, began = type(start), corpus.vocabulary, time.perf_counter()
    monitor.progress(0, "Preparing")
    plan, past = kind.plan(corpus, settings), start.training.curve
    # A checkpoint takes up its schedule where it stopped. A finished model gets a second, gentler one.
    first, peak = (int(start.done * plan.steps), plan.rate) if start.done < 1 else (0, plan.rate / 2)
    interval = math.ceil(plan.steps / np.clip(kind.estimate(corpus, settings).seconds / 3, 12, 200))

    live, best = kind(vocabulary, settings, _copy(start.weights)), _Best(start, corpus.dev, monitor)
    optimiser = AdamW(live.weights, plan.decay)
    rng = np.random.default_rng([settings.seed, len(past)])
    tape = Tape(live.weights, optimiser.gradients, plan.dropout, rng)
    lessons = live.lessons(tape, corpus.train, plan.streams, rng)
    hopeless = 4 * math.log(len(vocabulary)) + 10  # nats a token: far worse than guessing
    losses: list[float] = []
    for taken in range(1, plan.steps - first + 1):
        done = (first + taken) / plan.steps
        epoch = (past[-1].step if past else 0) + taken * plan.batch / len(corpus.train)
        hidden, targets = next(lessons)
        log_probs, gradient = live.softmax.log_probs(tape, hidden.reshape(plan.batch, -1), targets.ravel())
        losses.append(_loss(log_probs, vocabulary.predicted[targets.ravel()]))
        if not losses[-1] < hopeless:
            monitor.notice(
                f"Training diverged in epoch {math.ceil(epoch)}, so the last good weights are kept. "
                "Try a lower learning rate."
            )
            break
        tape.backward(gradient.reshape(hidden.shape))
        optimiser.step(peak * min(taken / (_WARM_UP * plan.steps), 1) * (1 - done + 1 / plan.steps))

        if taken % interval == 0 or taken == interval // 4 or done == 1:
            seconds = start.training.seconds + time.perf_counter() - began
            monitor.publish(CurvePoint(epoch, seconds, math.exp(np.mean(losses)), best.challenge(live, done)))
            losses.clear()
            if best.model.done + _PATIENCE < done < 1:
                monitor.notice(f"Training stopped early, in epoch {math.ceil(epoch)}: dev got no better.")
                break
        best.publish()
        message = f"Epoch {epoch:.1f}, dev perplexity {formats.perplexity(best.perplexity)}"
        monitor.progress(taken / (plan.steps - first), message)
    if best.model is start:
        monitor.notice("Training brought no gain on dev, so the weights are as they were before it.")
    return kind(vocabulary, settings, best.model.weights)


def dev_sample(dev: Ints) -> Ints:
    """Runs of whole sentences from all over a long dev text: enough to follow training, and cheap."""
    starts = np.r_[0, np.flatnonzero(dev == END) + 1]
    wanted = starts[:-1] // _DEV_RUN % math.ceil(len(dev) / _DEV_SAMPLE) == 0
    return dev[: starts[-1]][wanted.repeat(np.diff(starts))][: 2 * _DEV_SAMPLE]


def _loss(log_probs: Floats, counted: Bools) -> float:
    """Tokens that no model may predict are left out, or every checkpoint would be infinitely bad."""
    return float(-log_probs.sum(where=counted) / max(counted.sum(), 1))


def _copy(weights: Weights) -> Weights:
    return {name: np.array(array) for name, array in weights.items()}
