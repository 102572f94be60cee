"""The training loop. Every choice goes by steps, never by the clock, so a seed always gives one model."""

import math
import time
from typing import Any, TypeVar

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.arrays import Ints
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


def train(start: M, corpus: Corpus, settings: Any, monitor: Monitor) -> M:
    """Go on from `start`, and return the weights that did best on dev."""
    kind, vocabulary, began = type(start), corpus.vocabulary, time.perf_counter()
    monitor.progress(0, "Preparing")
    plan, past = kind.plan(corpus, settings), start.training.curve
    # A checkpoint takes up its schedule where it stopped. A finished model gets a second, gentler one.
    first, peak = (int(start.done * plan.steps), plan.rate) if start.done < 1 else (0, plan.rate / 2)
    points = np.clip(kind.estimate(corpus, settings).seconds / 3, 12, 200)
    interval = math.ceil(plan.steps / points)
    dev = dev_sample(corpus.dev)

    live = kind(vocabulary, settings, _copy(start.weights))
    optimiser = AdamW(live.weights, plan.decay)
    rng = np.random.default_rng([settings.seed, len(past)])
    tape = Tape(live.weights, optimiser.gradients, plan.dropout, rng)
    lessons = live.lessons(tape, corpus.train, plan.streams, rng)

    best = kind(vocabulary, settings, start.weights, start.done)
    best_bits, best_step = _bits(best, dev), first
    published, published_at = None, -math.inf
    hopeless = 4 * math.log(len(vocabulary) + 1) + 10  # nats a token: far worse than guessing
    losses: list[float] = []
    for step in range(first + 1, plan.steps + 1):
        taken = step - first
        epoch = (past[-1].step if past else 0) + taken * plan.batch / len(corpus.train)
        with np.errstate(all="ignore"):
            hidden, targets = next(lessons)
            log_probs, gradient = live.softmax.log_probs(
                tape, hidden.reshape(targets.size, -1), targets.ravel()
            )
            tape.backward(gradient.reshape(hidden.shape))
        losses.append(-_mean(log_probs, vocabulary.predicted[targets.ravel()]))
        if not losses[-1] < hopeless:
            monitor.notice(
                f"Training diverged in epoch {math.ceil(epoch)}, so the last good weights are kept. "
                "Try a lower learning rate."
            )
            break
        optimiser.step(peak * min(taken / (_WARM_UP * plan.steps), 1) * (1 - (step - 1) / plan.steps))

        if taken in (interval // 4, plan.steps - first) or taken % interval == 0:
            if (bits := _bits(live, dev)) < best_bits:
                best = kind(vocabulary, settings, _copy(live.weights), step / plan.steps)
                best_bits, best_step = bits, step
            seconds = start.training.seconds + time.perf_counter() - began
            monitor.publish(CurvePoint(epoch, seconds, math.exp(np.mean(losses)), perplexity_of(bits)))
            losses.clear()
            if step < plan.steps and step - best_step > _PATIENCE * plan.steps and start.done < 1:
                monitor.notice(
                    f"Training stopped early, in epoch {math.ceil(epoch)}: dev had stopped improving."
                )
                break
        if (
            best is not published
            and best_step > first
            and time.perf_counter() > published_at + _CHECKPOINT_SECONDS
        ):
            monitor.publish(best)
            published, published_at = best, time.perf_counter()
        shown = formats.perplexity(perplexity_of(best_bits))
        monitor.progress(taken / (plan.steps - first), f"Epoch {epoch:.1f}, dev perplexity {shown}")
    return kind(vocabulary, settings, best.weights)


def dev_sample(dev: Ints) -> Ints:
    """Runs of whole sentences from all over a long dev text: enough to follow training, and cheap."""
    starts = np.r_[0, np.flatnonzero(dev == END) + 1]
    wanted = starts[:-1] // _DEV_RUN % math.ceil(len(dev) / _DEV_SAMPLE) == 0
    return dev[: starts[-1]][wanted.repeat(np.diff(starts))][: 2 * _DEV_SAMPLE]


def _bits(model: NeuralModel, ids: Ints) -> float:
    with np.errstate(all="ignore"):
        return -_mean(model.log_probs(ids), model.vocabulary.predicted[ids])


def _mean(values: Any, counted: Any) -> float:
    """Tokens that no model may predict are left out, or every checkpoint would be infinitely bad."""
    return float(values.sum(where=counted) / max(counted.sum(), 1))


def _copy(weights: Weights) -> Weights:
    return {name: np.array(array) for name, array in weights.items()}
