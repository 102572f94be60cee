import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.models.maxent.trainers import TRAINERS
from lmexplorer.topics.labs.maxent.constraints import MaxentProblem

STAR = "सितारा\nतारा\nतारक\nप्रसिद्ध अभिनेता\nभाग्य"
PROFIT = MaxentProblem.parse("(0, 0)\n(0, 1)\n(1, 0)\n(1, 1)", "p(1,1) = 2/5")


@pytest.mark.parametrize("trainer", TRAINERS)
@pytest.mark.parametrize(
    ("constraints", "answer"),
    [
        ("", [1 / 5] * 5),
        ("p(a) + p(b) = 3/10", [3 / 20, 3 / 20, 7 / 30, 7 / 30, 7 / 30]),
        ("p(a)+p(b)=3/10\np(a) + p(d) = 1/2", [0.185857, 0.114143, 0.192929, 0.314143, 0.192929]),
    ],
)
def test_translations_of_star(constraints, answer, trainer):
    assert MaxentProblem.parse(STAR, constraints).steps(trainer)[-1].p == pytest.approx(answer, abs=1e-6)


@pytest.mark.parametrize("line", ["P(सितारा) + P( तारा ) = 30%", "p(b)+p(a)=0,3\r\n", "2 p(a) + 2*p(b) = .6"])
def test_ways_to_write_a_constraint(line):
    assert MaxentProblem.parse(STAR, line).solve().p[:2] == pytest.approx([0.15, 0.15])


def test_iterative_scaling_on_profit_step_by_step():
    start, first, *_, last = PROFIT.steps()
    assert (start.z, start.entropy) == (4, 2)
    assert start.observed == pytest.approx([0.4, 0.6])
    assert start.expected == pytest.approx([0.25, 0.75])
    assert first.multipliers == pytest.approx([0.4 / 0.25, 0.6 / 0.75])
    assert last.p == pytest.approx([0.2, 0.2, 0.2, 0.4])
    assert last.expected == pytest.approx(last.observed)


def test_weights_four_and_two():
    state = PROFIT.state([4, 2])
    assert state.z == pytest.approx(10)
    assert state.p == pytest.approx([0.2, 0.2, 0.2, 0.4])


def test_a_loaded_die_is_geometric():
    mean = " + ".join(f"{n} p({n})" for n in range(1, 7))
    p = MaxentProblem.parse("\n".join("123456"), f"{mean} = 4.5").solve().p
    assert p @ np.arange(1, 7) == pytest.approx(4.5)
    assert p[1:] / p[:-1] == pytest.approx([p[1] / p[0]] * 5)


@pytest.mark.parametrize(
    ("constraints", "answer"),
    [
        ("p(a) = 0", [0, 0.5, 0.5]),
        ("p(a) = 1", [1, 0, 0]),
        ("p(a) + p(b) = 1/2\np(a) = 1/2", [0.5, 0, 0.5]),
        ("p(a) + p(b) + p(c) = 1", [1 / 3] * 3),
        ("p(a) = 1/2\np(a) = 1/2", [0.5, 0.25, 0.25]),
    ],
)
def test_constraints_on_the_edge(constraints, answer):
    problem = MaxentProblem.parse("x\ny\nz", constraints)
    assert problem.solve().p == pytest.approx(answer, abs=1e-6)
    assert problem.steps()[-1].p == pytest.approx(answer, abs=0.01)


def test_only_the_contradictory_constraints_are_named():
    problem = MaxentProblem.parse(STAR, "p(a) + p(b) = 3/10\np(e) = 1/10\np(a) = 1/2")
    assert [c.text for c in problem.contradiction()] == ["p(a) + p(b) = 3/10", "p(a) = 1/2"]
    with pytest.raises(UserError, match=r"3/10” and “p\(a\) = 1/2” together"):
        problem.solve()


@pytest.mark.parametrize(
    ("outcomes", "constraints", "message"),
    [
        ("", "", "at least one"),
        ("x\nx", "", "twice"),
        ("x\ny", "p(q) = 1/2", "no outcome “q”"),
        ("x\ny", "p(x) = 1/0", "Cannot read"),
        ("x\ny", "p(x) + = 1", "Cannot read"),
        ("x\ny", "1 - p(x) = 1/2", "Cannot read"),
        ("x\ny", "p(x)", "Cannot read"),
        ("x\ny", "p(x) = 3/2", "No distribution"),
    ],
)
def test_bad_input(outcomes, constraints, message):
    with pytest.raises(UserError, match=message):
        MaxentProblem.parse(outcomes, constraints).solve()
