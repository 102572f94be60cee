import math
from collections import Counter
from dataclasses import dataclass, replace
from types import SimpleNamespace

import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import setting
from lmexplorer.models import registry
from lmexplorer.models.ngram import mle
from lmexplorer.models.ngram.smoother import NgramSettings, Smoother
from lmexplorer.models.ngram.trie import Trie
from lmexplorer.topics.measurements import measure
from lmexplorer.topics.smoothing.compare import compare
from lmexplorer.topics.smoothing.continuation import continuations
from lmexplorer.topics.smoothing.held_out import held_out, sparseness
from lmexplorer.topics.smoothing.methods import AdjustableModel, smoothed, smoothers, train_methods
from lmexplorer.topics.smoothing.pair_table import pair_table, phrase
from lmexplorer.topics.smoothing.shrinking import ShrinkSettings, SizePlan
from lmexplorer.topics.smoothing.sliders import changes_for, slider_settings
from tests.helpers import SAM, TOY, corpus_of, random_text, trained


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(random_text(1, 400, 90), dev=0.15, test=0.15, min_count=2)


def counted(words, n):
    sentences = (f"<s> {line} </s>".split() for line in " ".join(words).split("</s>")[:-1])
    return Counter(tuple(s[i : i + n]) for s in sentences for i in range(n == 1, len(s) - n + 1))


def test_add_one_and_witten_bell_move_the_worked_mass():
    corpus = corpus_of(SAM, conventions="textbook")
    raw, trials = train_methods(corpus, 2, ["add-lambda", "witten-bell", "stupid-backoff"])
    found = compare(raw, [trial.model for trial in trials.values()], "am", 5)
    plain, add_one, witten_bell, stupid = found.models
    assert corpus.vocabulary.decode(found.words.shown[:2]) == ["Sam", "</s>"]
    assert plain.probabilities == pytest.approx([2 / 3, 1 / 3, 0, 0])
    assert add_one.probabilities == pytest.approx([3 / 14, 2 / 14, 1 / 14, 1 / 14])
    assert (plain.unseen, add_one.unseen) == pytest.approx((0, 9 / 14))
    assert 0 < witten_bell.unseen < 2 / 5 and np.isnan(stupid.unseen)


def test_an_unseen_history_gives_way_to_the_longest_seen_one():
    corpus = corpus_of(TOY)
    found = compare(smoothed(corpus, "mle", 3), [], "blue hen", 5)
    assert corpus.vocabulary.decode(found.words.asked) == ["blue", "hen"]
    assert corpus.vocabulary.decode(found.words.history) == ["hen"]
    assert found.models[0].probabilities[0] == 1


def test_a_comparison_is_used_again_only_for_the_same_model_and_words():
    corpus = corpus_of(SAM, conventions="textbook")
    raw, add_one = smoothed(corpus, "mle", 2), smoothed(corpus, "add-lambda", 2)
    first = compare(raw, [add_one], "am", 5).models
    again = compare(raw, [add_one, add_one.adjusted(lambda_=2)], "am", 5).models
    assert again[1] is first[1] and again[2].probabilities[0] == pytest.approx(4 / 25)
    assert compare(raw, [add_one], "I", 5).models[1].probabilities[0] != first[1].probabilities[0]
    assert len(compare(raw, [add_one], "I", 5, ["ham", "eggs"]).models[1].ids) > len(first[1].ids)


def test_a_model_of_another_vocabulary_is_matched_by_spelling():
    other = trained(corpus_of("owl owl owl red fox"), "add-lambda", order=2)
    view = compare(smoothed(corpus_of(TOY), "mle", 2), [other], "red", 5).models[1]
    assert view.probabilities[:2] == pytest.approx([2 / 6, np.nan], nan_ok=True)
    assert view.unseen == pytest.approx(4 / 6)


def test_effective_counts_are_the_textbooks():
    corpus = corpus_of(SAM, conventions="textbook")
    model = smoothed(corpus, "add-lambda", 2)
    table = pair_table(model, corpus.vocabulary.ids(["am", "Sam", "</s>"]).tolist())
    assert table.counts.tolist() == [[0, 2, 1], [0, 0, 3]]
    assert table.effective[0] == pytest.approx([3 / 14, 9 / 14, 6 / 14])
    assert corpus.vocabulary.decode(phrase(model, "do", 4)) == ["do", "not", "like", "green"]


@pytest.mark.parametrize("long_dev", [0, math.inf])
@pytest.mark.parametrize("name", smoothers())
def test_every_slider_gives_the_model_that_training_would(corpus, name, long_dev, monkeypatch):
    monkeypatch.setattr("lmexplorer.topics.smoothing.methods._LONG_DEV", long_dev)
    trial = train_methods(corpus, 3, [name])[1][name]
    for slider_setting in slider_settings(trial.model):
        for value in (slider_setting.field.low, slider_setting.field.high):
            changes = changes_for(trial.model, slider_setting, value)
            moved, fresh = trial.adjusted(changes), smoothed(corpus, name, 3, **changes)
            assert moved.settings == fresh.settings
            if fresh.normalised:
                assert trial.dev_of(moved, corpus).perplexity == pytest.approx(
                    fresh.score(corpus.dev).perplexity
                )


def test_weights_make_room_for_the_one_that_moves(corpus):
    model = smoothed(corpus, "interpolation", 2, weights=(0.6, 0.3, 0.1))
    assert [(d.field.label, d.value) for d in slider_settings(model)] == [
        ("Bigram", 0.6),
        ("Unigram", 0.3),
        ("Uniform", 0.1),
    ]
    assert changes_for(model, slider_settings(model)[0], 0.2) == {"weights": [0.2, 0.6, 0.2]}
    trials = train_methods(corpus, 2, ["interpolation"])[1]
    assert trials["interpolation"].adjusted({"weights": [0.2] * 5}) is trials["interpolation"].model
    assert slider_settings(smoothed(corpus, "kneser-ney", 2, prune=(0, 1))) == []


@dataclass(frozen=True)
class DirichletSettings(NgramSettings):
    strength: float = setting(10.0, "Tokens added.", low=0.1, high=100)


class Dirichlet(Smoother):
    name, title, summary, settings_type = "dirichlet", "Dirichlet prior", "", DirichletSettings

    def formula(self, at, lower):
        return (at.count + self.settings.strength * lower) / (at.total + self.settings.strength)


def test_a_newly_registered_smoother_is_offered_with_its_slider(corpus, monkeypatch):
    monkeypatch.setattr(mle, "Dirichlet", Dirichlet, raising=False)
    for names in (registry.MODELS, registry._SAVED):
        monkeypatch.setitem(names, "dirichlet", "ngram.mle:Dirichlet")
    assert "dirichlet" in smoothers()
    trial = train_methods(corpus, 2, ["dirichlet"])[1]["dirichlet"]
    (slider_setting,) = slider_settings(trial.model)
    moved = trial.adjusted(changes_for(trial.model, slider_setting, 100))
    assert trial.dev_of(moved, corpus).perplexity > trial.dev.perplexity
    assert 0 < held_out(corpus, 2, ["dirichlet"]).adjusted[0][1][5] < 5


@pytest.mark.parametrize("n", [1, 2, 3])
def test_held_out_counts_agree_with_dictionaries(corpus, n):
    train, dev = (counted(corpus.vocabulary.decode(ids), n) for ids in (corpus.train, corpus.dev))
    found, histories = held_out(corpus, n, []), {gram[:-1] for gram in train}
    types = Counter(train.values()) | Counter({0: len(histories) * corpus.vocabulary.size - len(train)})
    for r in range(10):
        tokens = sum(count for gram, count in dev.items() if train[gram] == r and gram[:-1] in histories)
        scale = 1 / types[r] if types[r] else np.nan
        assert found.types[r] == types[r]
        assert found.held_out[r] == pytest.approx(tokens * scale * train.total() / dev.total(), nan_ok=True)
        assert found.turing[r] == pytest.approx((r + 1) * types[r + 1] * scale, nan_ok=True)


@pytest.mark.parametrize("merged", [False, True])
def test_unseen_shares_agree_with_sets(corpus, merged):
    def words(of, part):
        return of.vocabulary.decode(of.ids(part)) if merged else of.words(part)

    found = sparseness(corpus, 4, merged)
    assert found.sizes[-1] == len(corpus.train) and (np.diff(found.tokens, axis=0) <= 0).all()
    for row, less in ((-1, corpus), (-3, corpus.fraction(0.25))):
        for n in range(1, 5):
            train, test = counted(words(less, "train"), n), counted(words(corpus, "test"), n)
            unseen = test.keys() - train.keys()
            assert found.types[row, n - 1] == pytest.approx(len(unseen) / len(test))
            assert found.tokens[row, n - 1] == pytest.approx(sum(map(test.get, unseen)) / test.total())
    with pytest.raises(UserError, match="test or dev"):
        sparseness(corpus_of(TOY), 2)


def test_francisco_and_glasses_are_found():
    corpus = corpus_of("".join(f"a{i} san francisco\nb{i} glasses\n" for i in range(30)) + "b1 san\n")
    found, index = continuations(corpus, 4), corpus.vocabulary.index
    assert found.bound == [index["francisco"]] and index["glasses"] in found.versatile
    assert (found.counts[index["francisco"]], found.contexts[index["francisco"]]) == (30, 1)
    assert (found.before[index["francisco"]], found.times[index["francisco"]]) == (index["san"], 30)


def test_sizes_are_the_bytes_on_disk_and_errors_those_of_the_distributions(corpus, tmp_path):
    points = measure(
        SizePlan("kneser-ney", ShrinkSettings(order=2, thresholds=(1,), bits=(4,))), corpus
    ).points
    assert len(points) == 4
    for point in points:
        model = trained(corpus, "kneser-ney", **point.settings)
        model.save(tmp_path / "model.lmx")
        # The file also records how long training took, in more or fewer digits.
        assert (tmp_path / "model.lmx").stat().st_size == pytest.approx(point.bytes, abs=8)
        worst = max(abs(model.distribution_after([i]).sum() - 1) for i in range(len(corpus.vocabulary)))
        assert point.worst_error == pytest.approx(worst, abs=1e-9)
        assert point.bits_per_token == model.score(corpus.dev).bits_per_token
        sums = [model.distribution(corpus.dev[:at]).sum() for at in range(len(corpus.dev))]
        assert point.excess_bits == pytest.approx(np.log2(sums).mean(), abs=1e-6)


def test_a_probability_too_small_for_single_precision_is_not_taken_for_none(monkeypatch):
    monkeypatch.setattr("lmexplorer.topics.smoothing.methods._LONG_DEV", 0)
    lines = [f"a b c d e f g h i {'j' if number % 2 else 'k'}" for number in range(2000)]
    model = trained(corpus_of("\n".join(lines)), "absolute", order=10)
    held_out = SimpleNamespace(dev=model.vocabulary.context("a b c d e f g h i a\n"))
    trial = AdjustableModel(model, model.score(held_out.dev))
    moved = trial.adjusted({"discount": 0.01})
    assert trial.dev_of(moved, held_out).perplexity == pytest.approx(moved.score(held_out.dev).perplexity)


@pytest.mark.parametrize("times", [10**6, 10**8])
def test_katz_leaves_room_after_a_very_common_history_in_single_precision_too(times):
    small = trained(corpus_of("red fox runs"), "katz", order=2)
    levels = (
        replace(level, counts=level.counts.astype(np.int64) * times, derived={})
        for level in small.trie.levels
    )
    model = small.over(Trie(tuple(levels)), small.vocabulary, small.settings)
    ids = model.vocabulary.ids(["red", "runs"])
    assert model.total_bits(model.look_up(ids, np.float32)) == pytest.approx(-model.log_probs(ids).sum())
