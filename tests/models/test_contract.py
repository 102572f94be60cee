"""What every registered model must do."""

import pickle
from functools import cache

import numpy as np
import pytest

from lmexplorer.core.errors import Cancelled, UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.models import registry
from lmexplorer.models.explaining.notation import Written
from lmexplorer.models.training_record import CurvePoint
from lmexplorer.text.text import END, UNK
from tests.helpers import TOY, corpus_of, ids_of, random_text, trained

CORPORA = {
    "three lines": lambda: corpus_of(TOY),
    "random": lambda: corpus_of(random_text(1, sentences=150), dev=0.15, min_count=2),
    "characters": lambda: corpus_of("the cat sat\non the mat\nthe end", tokens="characters"),
    "textbook": lambda: corpus_of(TOY, conventions="textbook"),
    "no symbols": lambda: corpus_of(TOY, start=False, end=False),
}


@cache
def fitted(name, corpus_name):
    corpus = CORPORA[corpus_name]()
    return trained(corpus, name), corpus


@pytest.fixture(params=registry.MODELS)
def name(request):
    return request.param


@pytest.fixture(params=CORPORA)
def case(request, name):
    """A model, and a text with seen contexts, unseen contexts and unknown words."""
    model, corpus = fitted(name, request.param)
    shuffled = np.random.default_rng(0).permutation(corpus.train)[:8]
    return model, np.r_[corpus.train[:10], shuffled[shuffled != END], UNK, UNK, END].astype(np.int32)


def test_distributions_sum_to_one_over_the_predicted_vocabulary(case):
    model, ids = case
    for i in range(len(ids)):
        p = model.distribution(ids[:i])
        assert p.shape == (len(model.vocabulary),)
        assert (p >= 0).all() and not p[~model.vocabulary.predicted].any()
        assert not model.normalised or p.sum() == pytest.approx(1, abs=1e-9)


def test_running_text_is_scored_as_the_distributions_say(case):
    model, ids = case
    one_by_one = np.array([model.distribution(ids[:i])[word] for i, word in enumerate(ids)])
    scored = model.vocabulary.scored(ids)
    assert np.exp2(model.log_probs(ids))[scored] == pytest.approx(one_by_one[scored], rel=1e-4, abs=0)


def test_the_working_adds_up_to_the_probability(case):
    model, ids = case
    for i, word in enumerate(ids.tolist()):
        working, p = model.working(ids[:i], word), model.distribution(ids[:i])[word]
        assert working.probability == pytest.approx(p, rel=1e-5, abs=0)
        for step in working.steps:
            assert float(step.name.value) == pytest.approx(float(step.expression.value), rel=1e-5, abs=1e-7)
        if working.shares:
            assert sum(share.value for share in working.shares) == pytest.approx(p, rel=1e-5)
        assert p > 0 or working.notes
        written = Written(working)
        assert "<s>" not in written.html() and "=" in written.text() and "&=" in written.latex()


def test_saving_and_sending_change_nothing(case, tmp_path):
    model, ids = case
    model.save(path := tmp_path / "model.lmx")
    assert path.stat().st_size == model.file_size()
    scored = model.vocabulary.scored(ids)
    for copy in (registry.load_model(path), pickle.loads(pickle.dumps(model))):
        assert (copy.settings, copy.training) == (model.settings, model.training)
        np.testing.assert_array_equal(copy.log_probs(ids)[scored], model.log_probs(ids)[scored])


def test_training_twice_gives_the_same_model(name):
    model, corpus = fitted(name, "random")
    np.testing.assert_array_equal(trained(corpus, name).log_probs(corpus.dev), model.log_probs(corpus.dev))


def test_an_unknown_word_is_reported_and_only_unsmoothed_models_choke_on_it(name):
    model, _ = fitted(name, "three lines")
    if not model.normalised:
        with pytest.raises(UserError, match="scores"):
            model.score(ids_of(model, "red owl runs"))
        return
    score = model.score(ids_of(model, "red owl runs"))
    assert (score.tokens, score.oov) == (4, 1)
    assert score.zero == ("<s> red <unk>" if name == "mle" else "")
    assert np.isfinite(score.perplexity) == (name != "mle")
    assert np.isfinite(model.score(ids_of(model, "red fox runs")).perplexity)


class CancelAt(Monitor):
    """Cancels at the n-th report of progress, and notes how much had been published by then."""

    def __init__(self, report=None):
        self.cancel_at, self.reports, self.points = report, 0, 0

    def progress(self, fraction, message=""):
        self.reports += 1
        if self.reports == self.cancel_at:
            raise Cancelled

    def publish(self, partial):
        self.points += isinstance(partial, CurvePoint)


def test_training_can_be_cancelled_in_the_middle(name):
    # Tuning is an n-gram model's only long loop. Each run gets a new corpus, which has no counts yet.
    kind = registry.trainable_type(name)
    wanted = {"tune": name != "maxent", "preset": "quick"}
    settings = kind.settings_type.parse({k: v for k, v in wanted.items() if k in kind.settings_type.fields()})
    whole = CancelAt(None)
    registry.train(CORPORA["random"](), name, settings, whole)
    halfway = CancelAt(whole.reports // 2 + 1)
    with pytest.raises(Cancelled):
        registry.train(CORPORA["random"](), name, settings, halfway)
    assert halfway.reports == halfway.cancel_at > 1
    if whole.points:  # it learns step by step, and was stopped between two steps
        assert 0 < halfway.points < whole.points


def test_the_declaration_is_complete(name):
    kind = registry.model_type(name)
    assert kind.name == name and kind.title and kind.summary.endswith(".")
    for field in kind.settings_type.fields().values():
        assert field.help.endswith((".", ".”"))
        assert field.parse(field.show(field.default)) == field.default
        if field.numeric:
            with pytest.raises(UserError, match=field.name.rstrip("_")):
                kind.settings_type.parse({field.name: -1})
