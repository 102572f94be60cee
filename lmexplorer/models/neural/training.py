"""The training loop. No choice that affects the weights goes by the clock, so a seed gives one model."""

import copy
import math
import time
from dataclasses import replace
from typing import Generic, TypeVar

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.arrays import Bools, Floats, Ints
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.neural.layers import GradientTape, Weights
from lmexplorer.models.neural.settings import NetworkSettings
from lmexplorer.models.neural.softmax_network import SoftmaxNetwork
from lmexplorer.models.scoring.documents import document_starts
from lmexplorer.models.scoring.score import perplexity_of
from lmexplorer.models.training_record import CurvePoint, Training
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.passages import sample_checksums
from lmexplorer.text.text import sentence_bounds

M = TypeVar("M", bound=SoftmaxNetwork)

_DEV_SAMPLE_TOKENS = (2048, 8192)
"""The least and the most. Between them, the sample is a hundredth of what training reads."""
_DEV_RUN_TOKENS = 512
_PATIENCE = 0.4
"""Training stops once this share of its steps has brought no better dev perplexity."""
_CHECKPOINT_SECONDS = 2.0


@np.errstate(all="ignore")  # an overflow is reported as divergence
def train(start: M, corpus: Corpus, settings: NetworkSettings, monitor: Monitor) -> M:
    """Go on from `start`, and return the weights that did best on dev."""
    kind, vocabulary = type(start), corpus.vocabulary
    monitor.progress(0, "Preparing")
    hyper = kind.hyperparameters(corpus, settings)
    if start.fraction_done < 1:  # new, or a checkpoint that takes up its schedule where it stopped
        first_step, peak_rate = int(start.fraction_done * hyper.steps), hyper.rate
    else:  # a finished model runs the schedule again, more gently
        first_step, peak_rate = 0, hyper.rate / 2
    steps = hyper.steps - first_step
    # The curve gets a point about every three seconds.
    interval = math.ceil(hyper.steps / np.clip(kind.estimate(corpus, settings).seconds / 3, 12, 200))

    model = kind(vocabulary, settings, _copy(start.weights))
    history = _DevHistory(start, corpus, settings, dev_sample(corpus.dev, hyper.steps * hyper.batch), monitor)
    optimiser = model.optimiser(hyper)
    rng = np.random.default_rng([settings.seed, len(start.training.curve)])
    tape = GradientTape(model.weights, optimiser.gradients, hyper.dropout, rng)
    batches = model.training_batches(tape, corpus.train, hyper.streams, rng)
    diverged_loss = 4 * math.log(len(vocabulary)) + 10  # nats a token: far worse than guessing
    first_epoch = history.curve[-1].step if history.curve else 0
    losses: list[float] = []
    for step in range(1, steps + 1):
        fraction_done = (first_step + step) / hyper.steps
        epoch = first_epoch + step * hyper.batch / len(corpus.train)
        hidden, targets = next(batches)
        log_probs, gradient = model.softmax.log_probs(tape, hidden.reshape(hyper.batch, -1), targets.ravel())
        losses.append(_mean_loss(log_probs, vocabulary.predicted[targets.ravel()]))
        if not losses[-1] < diverged_loss:  # also if it is NaN
            monitor.notice(
                f"Training diverged in epoch {math.ceil(epoch)}, so the last good weights are kept. "
                "Try a lower learning rate."
            )
            break
        tape.backward(gradient.reshape(hidden.shape))
        optimiser.step(model.learning_rate(peak_rate, step, fraction_done, hyper.steps))

        # The first point comes early, so that there is soon something to see and to keep.
        if step % interval == 0 or step == interval // 4 or step == steps:
            history.evaluate(model, fraction_done, epoch, math.exp(np.mean(losses)))
            losses.clear()
            if history.best.fraction_done + _PATIENCE < fraction_done < 1:
                monitor.notice(f"Training stopped early, in epoch {math.ceil(epoch)}: it got no better.")
                break
        history.publish_checkpoint_if_due()
        monitor.progress(step / steps, f"Epoch {epoch:.1f}, {history.describe_best()}")
    if history.best is start:
        monitor.notice("Training brought no gain, so the weights are as they were before it.")
    return with_exact_curve(history.best_model(fraction_done=1.0), corpus.dev)


def with_exact_curve(model: M, dev: Ints) -> M:
    """The same model, its curve scaled so that the kept point is its perplexity on the whole dev text."""
    curve = model.training.curve
    estimate = next((point.dev for point in curve if point.kept), None)
    if estimate is None:
        return model
    factor = _perplexity(model, dev) / estimate
    scaled = tuple(point if point.dev is None else replace(point, dev=factor * point.dev) for point in curve)
    model = copy.copy(model)
    model.training = replace(model.training, curve=scaled)
    return model


class _DevHistory(Generic[M]):
    """Follows training on a sample of the dev text, and keeps the weights that have done best on it."""

    def __init__(
        self, start: M, corpus: Corpus, settings: NetworkSettings, sample: Ints, monitor: Monitor
    ) -> None:
        self.corpus, self.settings, self.monitor = corpus, settings, monitor
        self.held_out = corpus.dev is not corpus.train
        """False for a text too short to spare any: the training text stands in, and is not called dev."""
        self.sample = sample
        self.seen = tuple(sorted({*start.training.seen, *sample_checksums(corpus.parts["train"])}))
        self.began = time.perf_counter() - start.training.seconds
        self.best = self.published = start
        self.best_perplexity = _perplexity(start, self.sample)
        self.checkpoint_due = 0.0

        self.curve = [replace(point, kept=False) for point in start.training.curve]
        kept = [number for number, point in enumerate(start.training.curve) if point.kept]
        self.best_point = kept[0] if kept else None
        self.scale = 1.0
        """Turns a perplexity on the sample into one that continues the curve so far."""
        if self.best_point is not None:
            self.scale = (self.curve[self.best_point].dev or self.best_perplexity) / self.best_perplexity

    def evaluate(self, model: M, fraction_done: float, epoch: float, train_perplexity: float) -> None:
        """Add a point to the curve, and keep a copy of the model if it is the best so far."""
        perplexity = _perplexity(model, self.sample)
        if perplexity < self.best_perplexity:
            self.best = type(model)(model.vocabulary, model.settings, _copy(model.weights), fraction_done)
            self.best_perplexity, self.best_point = perplexity, len(self.curve)
        seconds = time.perf_counter() - self.began
        dev = self.scale * perplexity if self.held_out else None
        self.curve.append(CurvePoint(epoch, seconds, train_perplexity, dev))
        self.monitor.publish(self.curve[-1])

    def describe_best(self) -> str:
        figure = formats.perplexity(self.scale * self.best_perplexity)
        if not self.held_out:
            return f"training perplexity {figure}"
        if len(self.sample) < len(self.corpus.dev):
            return f"dev perplexity about {figure}"
        return f"dev perplexity {figure}"

    def publish_checkpoint_if_due(self) -> None:
        if self.best is not self.published and time.perf_counter() >= self.checkpoint_due:
            self.monitor.publish(self.best_model(self.best.fraction_done))
            self.published = self.best
            self.checkpoint_due = time.perf_counter() + _CHECKPOINT_SECONDS

    def best_model(self, fraction_done: float) -> M:
        model = type(self.best)(self.corpus.vocabulary, self.settings, self.best.weights, fraction_done)
        curve = tuple(
            replace(point, kept=number == self.best_point) for number, point in enumerate(self.curve)
        )
        model.training = Training(curve=curve, seen=self.seen)
        return model


def dev_sample(dev: Ints, training_tokens: float = math.inf) -> Ints:
    """Runs of whole sentences from all over a long dev text: enough to follow training, and cheap."""
    size = int(np.clip(training_tokens / 100, *_DEV_SAMPLE_TOKENS))
    starts = sentence_bounds(dev)
    run_of_sentence = starts[:-1] // _DEV_RUN_TOKENS
    wanted = run_of_sentence % math.ceil(len(dev) / size) == 0
    return dev[: starts[-1]][wanted.repeat(np.diff(starts))][: 2 * size]


def _perplexity(model: SoftmaxNetwork, ids: Ints) -> float:
    log_probs = model.document_log_probs(ids, document_starts(ids))
    return perplexity_of(_mean_loss(log_probs, model.vocabulary.predicted[ids]))


def _mean_loss(log_probs: Floats, counted: Bools) -> float:
    """Tokens that no model may predict are left out, or every checkpoint would be infinitely bad."""
    return float(-log_probs.sum(where=counted) / max(counted.sum(), 1))


def _copy(weights: Weights) -> Weights:
    return {name: np.array(array) for name, array in weights.items()}
