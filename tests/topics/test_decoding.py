from itertools import pairwise, product

import numpy as np
import pytest

from lmexplorer.topics.decoding import beam_search, viterbi


@pytest.mark.parametrize("seed", range(5))
def test_both_searches_agree_with_trying_every_path(seed):
    random = np.random.default_rng(seed)
    emissions, transitions, first = (random.normal(size=shape) for shape in ((5, 3), (3, 3), 3))

    def score(path):
        return first[path[0]] + emissions[range(5), path].sum() + sum(transitions[a] for a in pairwise(path))

    def extend(beam):
        for path, to in product(beam, range(3)):
            arc = transitions[path.state, to] if path.labels else first[to]
            yield path.then(to, arc + emissions[path.position, to], state=to)

    ranked = sorted(product(range(3), repeat=5), key=score, reverse=True)
    assert [path.labels for path in beam_search(5, extend, width=12, best=4)] == ranked[:4]
    for tables in (transitions, np.stack([transitions] * 5)):
        path, lattice = viterbi(emissions, tables, first)
        assert tuple(path) == ranked[0]
        assert lattice[-1].max() == pytest.approx(score(ranked[0]))


def test_an_arc_may_use_up_several_positions_and_impossible_paths_are_dropped():
    arcs = {"k": -1.0, "h": -1.0, "kh": -1.5, "a": 0.0, "ha": -np.inf}

    def extend(beam):
        for path, (piece, score) in product(beam, arcs.items()):
            if "kha".startswith(piece, path.position):
                yield path.then(piece, score, step=len(piece))

    found = beam_search(3, extend, width=5, best=5)
    assert [(path.labels, path.score) for path in found] == [(("kh", "a"), -1.5), (("k", "h", "a"), -2.0)]
    assert beam_search(4, extend, width=5) == []
    assert len(viterbi(np.zeros((0, 2)), np.zeros((2, 2)))[0]) == 0
