"""Each smoother against its plain formula, by every route that a probability can take."""

import pickle

import numpy as np
import pytest

import lmexplorer
from lmexplorer.models.ngram import lookup as lookups
from lmexplorer.models.ngram import model as engine
from lmexplorer.models.ngram import trie
from lmexplorer.models.ngram.imported import ImportedModel
from lmexplorer.models.ngram.range_sums import RangeSums
from tests.helpers import TOY, corpus_of, ids_of, random_text, trained
from tests.models.ngram.plain import NAMES, NORMALISED, Plain, method

CASES = {
    "unigram": (1, random_text(1, 60), {}),
    "bigram": (2, random_text(2, 300, 12), {"min_count": 90}),
    "trigram": (3, random_text(3, 200, 25), {}),
    "five": (5, random_text(4, 80, 8), {"min_count": 40}),
    "ten": (10, random_text(5, 25, 6), {}),
    "no start": (3, random_text(6, 60, 10), {"start": False}),
    "no end": (4, random_text(7, 60, 10), {"end": False}),
    "neither": (3, random_text(8, 60, 10), {"start": False, "end": False}),
    "textbook": (3, random_text(9, 60, 10), {"conventions": "textbook"}),
    "nltk": (2, random_text(10, 60, 10), {"conventions": "nltk"}),
    "toy": (7, TOY, {}),
}


def prepared(name, case, **more):
    order, text, options = CASES[case]
    corpus, (settings, formula) = corpus_of(text, **options), method(name, order)
    model = trained(corpus, name, order=order, **settings, **more)
    ids = ids_of(model, "\n".join(text.splitlines()[:3]) + "\nw1 owl w2 w3\n" + random_text(99, 5, 10))
    return model, ids, Plain(corpus, order), formula


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("name", NAMES)
def test_agrees_with_the_plain_formula(name, case):
    model, ids, plain, formula = prepared(name, case)
    expected = [formula(plain, h, w) if w in plain.words else 0 for h, w in plain.queries(ids)]
    places = np.flatnonzero(model.vocabulary.scored(ids))
    assert 2 ** model.log_probs(ids)[places] == pytest.approx(expected, rel=1e-9, abs=0)
    for i, p in zip(places, expected, strict=True):
        distribution = model.distribution(ids[:i])
        assert distribution[ids[i]] == pytest.approx(p, rel=1e-9, abs=0)
        assert not distribution[~model.vocabulary.predicted].any()
        assert not model.normalised or distribution.sum() == pytest.approx(1, abs=1e-9)
    for i, p in list(zip(places, expected, strict=True))[::4]:
        working = model.working(ids[:i], ids[i])
        assert working.probability == pytest.approx(p, rel=1e-9, abs=0)
        assert sum(share.value for share in working.shares) == pytest.approx(p, rel=1e-9, abs=0)


@pytest.mark.parametrize("case", [case for case in CASES if "start" not in CASES[case][2]])
@pytest.mark.parametrize("name", NORMALISED)
def test_the_back_off_form_is_the_same_model(monkeypatch, name, case):
    monkeypatch.setattr(trie, "_BLOCK", 200)
    model, ids, _, _ = prepared(name, case)
    table, scored = model.backoff_form(), model.vocabulary.scored(ids)
    same = ImportedModel(model.vocabulary, table)
    assert same.log_probs(ids)[scored] == pytest.approx(model.log_probs(ids)[scored])
    assert same.distribution(ids[:2]) == pytest.approx(model.distribution(ids[:2]))
    assert same.working(ids[:2], ids[2]).probability == pytest.approx(model.distribution(ids[:2])[ids[2]])
    assert table.sums() == pytest.approx(1, abs=1e-9)


def test_what_a_model_remembers_changes_neither_its_answers_nor_its_pickle(monkeypatch):
    monkeypatch.setattr(engine, "_MOST_REMEMBERED", 30)
    model, ids, _, _ = prepared("kneser-ney", "five")
    before = len(pickle.dumps(model))
    first, again = ([model.distribution(ids[:i]).tolist() for i in range(20)] for _ in range(2))
    assert first == again
    assert len(pickle.dumps(model)) == before


@pytest.mark.parametrize("name", ["kneser-ney", "add-lambda", "stupid-backoff"])
def test_a_long_text_is_scored_in_blocks(monkeypatch, name):
    model, ids, _, _ = prepared(name, "five")
    whole = model.log_probs(ids)
    monkeypatch.setattr(lookups, "_WORTH_A_THREAD", 0)
    monkeypatch.setattr(lookups, "_STRETCH", 5)
    assert model.log_probs(ids).tolist() == whole.tolist()
    monkeypatch.setattr(engine, "_BLOCK", 8)
    monkeypatch.setattr(engine, "_LOG_BLOCK", 3)
    assert model.log_probs(ids).tolist() == whole.tolist()
    assert model.log_probs(ids[:-2]).tolist() == whole[:-2].tolist()
    assert model.log_probs(ids[:0]).tolist() == []


@pytest.mark.parametrize("name", NAMES)
def test_a_saved_or_pickled_model_scores_without_a_pass_over_its_counts(monkeypatch, tmp_path, name):
    model, ids, _, _ = prepared(name, "five")
    model.save(tmp_path / "model.lmx")
    monkeypatch.delattr(RangeSums, "of")
    for copy in (pickle.loads(pickle.dumps(model)), lmexplorer.load_model(tmp_path / "model.lmx")):
        assert copy.log_probs(ids).tolist() == model.log_probs(ids).tolist()


def test_sums_that_do_not_fit_their_counts_are_refused():
    counts = np.array([1, 5, 2, 3])
    state = RangeSums.of(counts).state()
    assert state["totals"].tolist() == [0, 3, 4]
    for wrong in ({"totals": state["totals"][:2]}, {"twice": state["twice"][:0]}):
        with pytest.raises(ValueError, match="do not fit"):
            RangeSums.restore(counts, state | wrong)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("name", NORMALISED)
def test_total_bits_are_the_plain_formulas_in_either_precision(name, case, monkeypatch):
    monkeypatch.setattr(engine, "_LOG_BLOCK", 7)
    model, ids, plain, formula = prepared(name, case)
    p = [formula(plain, h, w) for h, w in plain.queries(ids) if w in plain.words]
    expected = -np.log2(np.array(p, float)).sum() if all(p) else np.inf
    assert model.total_bits(model.look_up(ids)) == pytest.approx(expected, rel=1e-12)
    assert model.total_bits(model.look_up(ids, np.float32)) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("name", NORMALISED)
def test_one_lookup_serves_every_order_and_setting(name):
    corpus = corpus_of(random_text(1), dev=0.2)
    lookup = trained(corpus, "mle", order=4).look_up(corpus.dev)
    for order in (4, 1, 3, 5):
        model = trained(corpus, name, order=order)
        assert model.score_of(lookup) == model.score(corpus.dev)
