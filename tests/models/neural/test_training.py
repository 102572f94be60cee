"""The training loop: presets, curves, checkpoints, stopping and going on."""

import numpy as np
import pytest

from lmexplorer.core.errors import Cancelled, UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.models import registry
from lmexplorer.models.base import Model
from lmexplorer.models.neural.lstm import Lstm
from lmexplorer.models.neural.settings import NeuralSettings
from lmexplorer.models.neural.training import dev_sample
from lmexplorer.models.training_record import CurvePoint
from lmexplorer.text.text import END
from tests.helpers import TOY, corpus_of, random_text, trained

every_network = pytest.mark.parametrize("name", ["lstm", "feedforward", "transformer"])


class Watcher(Monitor):
    def __init__(self, stop_at=2.0):
        self.stop_at, self.fractions, self.points, self.checkpoints = stop_at, [], [], []

    def progress(self, fraction, message=""):
        self.fractions.append(fraction)
        if fraction >= self.stop_at:
            raise Cancelled

    def publish(self, partial):
        if isinstance(partial, CurvePoint):
            self.points.append(partial)
        elif isinstance(partial, Model):
            self.checkpoints.append(partial)


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(random_text(1, 900, 20), dev=0.1)


@every_network
def test_it_learns_from_context(name, corpus):
    unigram = trained(corpus, "modified-kneser-ney", order=1).score(corpus.dev).perplexity
    assert trained(corpus, name, preset="quick").score(corpus.dev).perplexity < 0.8 * unigram


@every_network
@pytest.mark.parametrize(
    ("tokens", "context", "best"), [("spaces", "red hen", "runs"), ("characters", "red f", "o")]
)
def test_three_lines_are_enough(name, tokens, context, best):
    assert trained(corpus_of(TOY, tokens), name).predict(context, 1)[0][0] == best


@every_network
@pytest.mark.parametrize(
    "conventions", [{"end": False}, {"conventions": "textbook"}, {"conventions": "nltk"}]
)
def test_every_convention_trains(name, conventions):
    corpus = corpus_of(TOY, **conventions)
    model = trained(corpus, name)
    assert np.array_equal(model.distribution(corpus.train[:1]) > 0, corpus.vocabulary.predicted)
    assert model.score(corpus.train).perplexity < 4


@every_network
def test_the_seed_decides_the_model(name, corpus):
    a, b, c = (trained(corpus, name, epochs=1, seed=seed).log_probs(corpus.dev) for seed in (3, 3, 4))
    assert np.array_equal(a, b)
    assert not np.allclose(a, c)


def test_overfitting_stops_early_and_keeps_the_best():
    corpus = corpus_of(random_text(2, 60), dev=0.2)
    model = trained(corpus, "feedforward", size=32, dropout=0, epochs=300)
    assert "stopped early" in model.training.notices[0]
    assert model.training.curve[-1].step < 200
    assert model.score(corpus.dev).perplexity == pytest.approx(min(p.dev for p in model.training.curve))


@every_network
def test_divergence_keeps_the_last_good_weights(name, corpus):
    model = trained(corpus, name, rate=100, epochs=3)
    assert "diverged" in model.training.notices[0]
    assert model.score(corpus.dev).perplexity < len(corpus.vocabulary)


def test_stopping_keeps_a_checkpoint_and_training_goes_on_from_it(corpus):
    settings, watcher = NeuralSettings(size=16, epochs=6), Watcher(stop_at=0.5)
    with pytest.raises(Cancelled):
        registry.train(corpus, "lstm", settings, watcher)
    assert watcher.fractions == sorted(watcher.fractions)
    checkpoint = watcher.checkpoints[-1]
    # Training went on after it was published, so this also shows that it is a copy.
    before = checkpoint.score(corpus.dev).perplexity
    assert before == pytest.approx(min(point.dev for point in checkpoint.training.curve))
    for array in checkpoint.weights.values():
        array.flags.writeable = False

    model = registry.train(corpus, "lstm", settings, sources=[checkpoint])
    steps = [point.step for point in model.training.curve]
    assert model.training.curve[0].step == watcher.points[0].step
    assert steps == sorted(steps)
    assert steps[-1] == pytest.approx(6, abs=0.1)
    after = model.score(corpus.dev).perplexity
    assert after < before
    further = registry.train(corpus, "lstm", settings, sources=[model])
    assert further.training.curve[-1].step > 6
    assert further.score(corpus.dev).perplexity <= after


def test_the_curve_gives_the_figure_of_the_whole_dev_text_and_a_caption_says_it_was_stopped(tmp_path):
    corpus = corpus_of(random_text(5, 4000, 20), dev=0.5)
    assert len(dev_sample(corpus.dev)) < len(corpus.dev)
    settings, watcher = NeuralSettings(size=8, epochs=1), Watcher(stop_at=0.5)
    with pytest.raises(Cancelled):
        registry.train(corpus, "lstm", settings, watcher)
    registry.keep_checkpoint(watcher.checkpoints[-1], corpus).save(tmp_path / "stopped.lmx")
    stopped = registry.load_model(tmp_path / "stopped.lmx")
    finished = registry.train(corpus, "lstm", settings, sources=[stopped])
    for model in (stopped, finished):
        best = min(model.training.curve, key=lambda point: point.dev)
        assert best.dev == pytest.approx(model.score(corpus.dev).perplexity, rel=1e-6)
        assert [point for point in model.training.curve if point.kept] == [best]
    assert "stopped" in stopped.describe() and "stopped" not in finished.describe()


@pytest.mark.parametrize("name", ["lstm", "mixture"])
def test_a_text_too_short_to_hold_any_out_has_no_dev_curve(name):
    curve = trained(corpus_of(TOY), name, preset="quick").training.curve
    assert curve and all(point.dev is None for point in curve)


def test_going_on_with_another_text_starts_a_new_curve(corpus):
    settings = NeuralSettings(size=8, epochs=1)
    first = registry.train(corpus.fraction(0.5), "lstm", settings)
    second = registry.train(corpus, "lstm", settings, sources=[first])
    assert first.training.curve and second.training.curve[-1].step < 1.1


def test_training_cannot_go_on_from_something_else(corpus):
    model = trained(corpus_of(TOY), "lstm")
    with pytest.raises(UserError, match="different vocabulary"):
        registry.train(corpus, "lstm", sources=[model])
    with pytest.raises(UserError, match="different shape"):
        registry.train(corpus_of(TOY), "lstm", NeuralSettings(layers=2), sources=[model])
    with pytest.raises(UserError, match="one Feed-forward"):
        registry.train(corpus_of(TOY), "feedforward", sources=[model])


def test_presets_cost_more_in_turn_and_settings_overrule_them(corpus):
    seconds = [Lstm.estimate(corpus, NeuralSettings(p)).seconds for p in ("quick", "standard", "thorough")]
    assert seconds[0] < seconds[1] < seconds[2]
    hyper = Lstm.hyperparameters(corpus, NeuralSettings(size=10, layers=3, dropout=0, rate=0.5, epochs=2))
    assert (hyper.size, hyper.layers, hyper.dropout, hyper.rate, hyper.epochs) == (10, 3, 0, 0.5, 2)


def test_letters_are_read_more_often_and_dropped_less_than_words():
    text, settings = " ".join("abcdefgh" * 500), NeuralSettings()
    letters = Lstm.hyperparameters(corpus_of(text.replace(" ", ""), "characters"), settings)
    words = Lstm.hyperparameters(corpus_of(text), settings)
    assert letters.epochs > words.epochs
    assert letters.dropout < words.dropout


def test_a_long_dev_text_is_sampled_by_whole_sentences():
    dev = np.tile([5, 6, 7, END], 25_000)
    sample = dev_sample(dev)
    assert np.array_equal(sample, dev[: len(sample)])
    assert 7000 < len(sample) < 10_000
    assert np.array_equal(dev_sample(dev[:400]), dev[:400])
