from itertools import combinations, pairwise

import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.text.text import END, START
from lmexplorer.topics.information import entropy
from lmexplorer.topics.markov import stationary
from lmexplorer.topics.markov.chain import Chain
from lmexplorer.topics.markov.layout import arrange, extend
from lmexplorer.topics.markov.sketch import Sketch
from lmexplorer.topics.markov.stationary import long_run
from lmexplorer.topics.markov.subgraph import SubgraphChooser
from tests.helpers import SAM, TOY, corpus_of, ids_of, random_text, trained


def dense(model):
    """Every literal history as a state of its own, and the eigenvector of the matrix between them."""
    chain = Chain(model)
    states, rows, arcs = [chain.start], [], []
    for row, state in enumerate(states):
        p = chain.distribution(state)
        rows.append(p / p.sum())
        for word in np.flatnonzero(p).tolist():
            if (target := chain.resumed(chain.after(state, word))) not in states:
                states.append(target)
            arcs.append((row, states.index(target), rows[-1][word]))
    matrix = np.zeros((len(states), len(states)))
    for row, column, probability in arcs:
        matrix[row, column] += probability
    values, vectors = np.linalg.eig(matrix.T)
    mass = vectors[:, np.abs(values - 1).argmin()].real
    return states, mass / mass.sum(), np.array(rows)


@pytest.mark.parametrize(
    ("name", "settings", "conventions"),
    [
        *((name, {}, {}) for name in ("mle", "add-lambda", "witten-bell", "katz", "good-turing", "absolute")),
        *(("modified-kneser-ney", {"order": order}, {}) for order in (1, 2, 3, 4)),
        ("kneser-ney", {"prune": (0, 1), "bits": 4}, {}),
        ("kneser-ney", {}, {"start": False}),
        ("kneser-ney", {}, {"end": False}),
        ("add-lambda", {"order": 2}, {"conventions": "nltk"}),
        ("witten-bell", {}, {"conventions": "textbook"}),
    ],
)
def test_the_long_run_is_that_of_the_dense_chain(name, settings, conventions):
    model = trained(corpus_of(random_text(1, sentences=12, words=5), **conventions), name, **settings)
    run, (states, mass, rows) = long_run(model), dense(model)
    assert run.entropy_rate == pytest.approx(mass @ [entropy(row) for row in rows], abs=1e-8)
    for length, commonest in run.commonest.items():
        for (*history, word), p in zip(commonest.ngrams.tolist(), commonest.probabilities, strict=True):
            ends_so = [length == 1 or list(state[1 - length :]) == history for state in states]
            assert p == pytest.approx(mass[ends_so] @ rows[ends_so, word], abs=1e-8)


@pytest.mark.parametrize("end", [True, False])
@pytest.mark.parametrize(
    ("name", "settings"), [("kneser-ney", {}), ("kneser-ney", {"bits": 4}), ("katz", {}), ("mle", {})]
)
def test_a_large_chain_is_solved_to_four_digits(monkeypatch, name, settings, end):
    model = trained(corpus_of(random_text(2, sentences=12, words=4), end=end), name, order=4, **settings)
    _, mass, rows = dense(model)
    monkeypatch.setattr(stationary, "_LARGE_CHAIN", 0)
    run = long_run(model)
    assert run.entropy_rate == pytest.approx(mass @ [entropy(row) for row in rows], abs=1e-4)
    words = run.commonest[1]
    assert words.probabilities == pytest.approx((mass @ rows)[words.ngrams[:, 0]], abs=1e-5)


def test_a_periodic_maximum_likelihood_chain_repeats_its_text():
    run = long_run(trained(corpus_of(TOY), "mle"))
    assert run.entropy_rate == pytest.approx(np.log2(3) / 4)
    assert run.sentence_length == pytest.approx(3)
    for commonest in run.commonest.values():
        assert commonest.probabilities == pytest.approx(commonest.counts / run.tokens)
    ring = long_run(trained(corpus_of(" ".join(f"w{i}" for i in range(300))), "mle", order=2))
    assert (ring.entropy_rate, ring.sentence_length) == pytest.approx((0, 300))


def test_scores_have_no_entropy_rate():
    with pytest.raises(UserError, match="scores"):
        long_run(trained(corpus_of(TOY), "stupid-backoff"))


@pytest.mark.parametrize("name", ["kneser-ney", "add-lambda", "maxent"])
@pytest.mark.parametrize("order", [1, 2, 4])
def test_a_path_has_the_probabilities_that_the_model_gives_the_sentence(name, order):
    model = trained(corpus_of(SAM * 3), name, order=order)
    chain, ids = Chain(model), ids_of(model, "I do like purple Sam\n")
    path = chain.follow(chain.start, ids.tolist())
    assert np.log2([step.probability for step in path]) == pytest.approx(model.log_probs(ids))
    assert chain.state(ids[:3]) == path[2].target


@pytest.mark.parametrize("name", ["kneser-ney", "maxent"])
@pytest.mark.parametrize("typed", ["", "I am Sam\n", "Sam I am\nI"])
def test_the_state_of_a_context_predicts_what_the_model_does(name, typed):
    model = trained(corpus_of(SAM * 3), name)
    chain, context = Chain(model), model.vocabulary.context(typed)
    assert chain.likeliest(chain.state(context))[0].probability == model.distribution(context).max()


def test_a_small_chain_is_drawn_whole_and_smoothing_adds_only_arcs():
    chain = Chain(trained(corpus_of(TOY), "kneser-ney", order=2))
    subgraph = SubgraphChooser(chain).around(chain.start, 5)
    assert {chain.name(state) for state in subgraph.depths} == {"<s>", "</s>", *TOY.split()}
    seen = {(chain.name(s.source), chain.name(s.target)) for s in subgraph.arcs.values() if s.seen}
    lines = [["<s>", *line.split(), "</s>"] for line in TOY.splitlines()]
    assert seen == {pair for line in lines for pair in pairwise(line)}
    places = arrange(subgraph)
    assert (places[START,][0], places[END,][0]) == (0, 4)


@pytest.mark.parametrize("seed", range(4))
def test_expanding_moves_no_state_and_covers_none(seed):
    chain, rng = Chain(trained(corpus_of(random_text(seed)), "kneser-ney")), np.random.default_rng(seed)
    chooser, toggled = SubgraphChooser(chain), []
    subgraph = chooser.around(chain.start, 14)
    places = arrange(subgraph)
    assert 8 <= len(places) <= 14
    for _ in range(15):
        shut = [state for state in subgraph.depths if state not in subgraph.opened]
        toggled.append(shut[rng.integers(len(shut))])
        subgraph, before = chooser.around(chain.start, 14, toggled), places
        places = extend(subgraph, before)
        assert before.items() <= places.items()
        assert all(a[0] != b[0] or abs(a[1] - b[1]) > 0.98 for a, b in combinations(places.values(), 2))
    for state in subgraph.opened - {(END,)}:
        drawn = 3 if state in (*toggled, chain.start) else 2
        assert subgraph.hidden(state) == pytest.approx(np.sort(chain.distribution(state))[:-drawn].sum())


def test_a_walk_takes_arcs_as_often_as_their_probabilities_say():
    chain, rng = Chain(trained(corpus_of(TOY), "mle")), np.random.default_rng(0)
    words = chain.vocabulary.decode(chain.draw((END,), rng).word for _ in range(900))
    assert (words.count("red"), words.count("blue")) == pytest.approx((600, 300), abs=45)


def test_two_equally_likely_arcs_from_every_state():
    measures = Sketch.example().measure()
    assert (measures.entropy_rate, measures.cross_entropy) == pytest.approx((1, 1.2075), abs=5e-5)
    assert measures.stationary @ measures.p == pytest.approx(measures.stationary)


def test_a_drawn_chain_may_be_periodic_or_end_or_defy_its_model():
    sketch = Sketch.restore({"arcs": [["A", "B", 1, 1], ["B", "A", 0.5, 0.2]]})
    assert sketch.measure().stationary == pytest.approx([0.5, 0.5])
    assert sketch.measure().scaled == ["B"]
    sketch.connect("B", sketch.add_state())
    assert sketch.arcs["B", "A"] == sketch.arcs["B", "C"] == (0.5, 0.5)
    assert sketch.measure().entropy_rate == pytest.approx(0.5)
    sketch.weigh(("B", "C"), True, "0")
    assert sketch.measure().cross_entropy == np.inf
    assert Sketch.restore(sketch.record()) == sketch
    for typed in ("2", "-1", "x", "1/0", "nan", ""):
        with pytest.raises(UserError, match="from 0 to 1"):
            sketch.weigh(("A", "B"), False, typed)
    with pytest.raises(UserError, match="already"):
        sketch.rename("A", "B")
