"""Models of a user's own."""

from dataclasses import dataclass

import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings, setting
from lmexplorer.models import registry
from lmexplorer.models.base import TrainableModel
from lmexplorer.models.ngram.smoother import NgramSettings, Smoother
from lmexplorer.topics.measurements import measure
from lmexplorer.topics.perplexity.sweep import Candidate
from lmexplorer.topics.perplexity.sweep_planning import plan
from tests.helpers import TOY, corpus_of, ids_of, random_text, trained


@pytest.fixture(autouse=True)
def nothing_registered(monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})


@dataclass(frozen=True)
class PriorSettings(NgramSettings):
    strength: float = setting(2.0, "How many tokens are added.", low=0.1, high=100)


class Prior(Smoother):
    name, title, summary = "prior", "Prior", "Adds some tokens."
    settings_type = PriorSettings

    def formula(self, at, lower):
        return (at.count + self.settings.strength * lower) / (at.total + self.settings.strength)


class Uniform(TrainableModel):
    name, title, summary = "uniform", "Uniform", "Every word is as likely as any other."
    settings_type = Settings

    def __init__(self, vocabulary, settings):
        self.vocabulary, self.settings = vocabulary, settings

    @classmethod
    def fit(cls, corpus, settings, monitor):
        return cls(corpus.vocabulary, settings)

    def distribution(self, context):
        return self.vocabulary.predicted / self.vocabulary.size

    def state(self):
        return {}

    @classmethod
    def restore(cls, vocabulary, settings, state):
        return cls(vocabulary, settings)


@pytest.mark.parametrize("kind", [Prior, Uniform])
def test_a_registered_model_is_trained_mixed_saved_and_loaded(kind, tmp_path):
    assert registry.register(kind) is kind
    assert registry.names()[-1] == kind.name
    corpus = corpus_of(random_text(1, 60))
    model = trained(corpus, kind.name)
    for each in (model, registry.train(corpus, "mixture", sources=[model])):
        each.save(tmp_path / "own.lmx")
        loaded = registry.load_model(tmp_path / "own.lmx")
        assert np.array_equal(loaded.log_probs(corpus.train), each.log_probs(corpus.train))

    registry._registered.clear()
    with pytest.raises(UserError, match=f"{kind.name}.*register"):
        registry.load_model(tmp_path / "own.lmx")


def test_a_registered_smoother_is_swept_over_its_own_setting():
    registry.register(Prior)
    corpus = corpus_of(random_text(1, 60), dev=0.2)
    sweep = measure(plan("strength", "1, 5", [Candidate("prior", PriorSettings())]), corpus, None)
    expected = [trained(corpus, "prior", strength=value).score(corpus.dev).perplexity for value in (1, 5)]
    assert [point.dev.perplexity for point in sweep.points] == pytest.approx(expected)


def test_a_distribution_is_enough_for_scores_and_a_working():
    model = trained(corpus_of(TOY), registry.register(Uniform).name)
    ids = ids_of(model, "red fox runs")
    assert model.score(ids).perplexity == pytest.approx(model.vocabulary.size)
    assert model.working(ids[:1], ids[1]).probability == pytest.approx(1 / model.vocabulary.size)


def test_registering_a_name_again_replaces_the_class():
    registry.register(Prior)
    again = registry.register(type("Prior", (Prior,), {}))
    assert registry.model_type("prior") is again and registry.names().count("prior") == 1


class Undecorated(NgramSettings):
    strength: float = setting(2.0, "Help.")


@dataclass(frozen=True)
class Undeclared(NgramSettings):
    strength: float = 2.0


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        ("prior", "subclass of Smoother"),
        (dict, "subclass of Smoother"),
        (type("Own", (Smoother,), {}), "must define formula"),
        (type("Own", (Smoother,), {"formula": Prior.formula}), "needs a name"),
        (type("Own", (Prior,), {"name": "katz"}), "built-in"),
        (type("Own", (Prior,), {"settings_type": dict}), "settings_type"),
        (type("Own", (Prior,), {"settings_type": Undecorated}), "needs @dataclass"),
        (type("Own", (Prior,), {"settings_type": Undeclared}), "strength with setting"),
    ],
)
def test_misuse_is_named(kind, message):
    with pytest.raises(UserError, match=message):
        registry.register(kind)
    assert registry.names() == list(registry.MODELS)


def test_an_arpa_model_cannot_be_trained():
    with pytest.raises(UserError, match="cannot be trained"):
        registry.train(corpus_of(TOY), "arpa")
