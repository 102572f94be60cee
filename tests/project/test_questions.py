import math
import random

import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.project.lessons.question import Question, check_number, number_in, rounding_of


@pytest.mark.parametrize(
    "typed",
    [
        "3/8",
        " 6 / 16 ",
        "0.375",
        ",375",
        "0,375",
        "37.5%",
        "37,5 %",
        "38%",
        "0.38",
        "3.75e-1",
        "⅜",
        "= 0.375",
        "3.75×10^-1",
        "1.5/4",
    ],
)
def test_the_ways_to_write_three_eighths(typed):
    assert check_number(typed, 3 / 8) == "right"


@pytest.mark.parametrize(
    ("typed", "value", "verdict"),
    [
        ("0.4", 3 / 8, "too rough"),
        ("0.36", 3 / 8, "wrong"),
        ("37.5", 3 / 8, "wrong"),
        ("0", 0.001, "wrong"),
        ("0", 0, "right"),
        ("0.5", 0.5, "right"),
        ("3/1001", 3 / 1000, "wrong"),
        ("1,250", 1250, "right"),
        ("1,250", 1.25, "right"),
        ("1.250,5", 1250.5, "right"),
        ("1 250", 1250, "right"),
        ("1251", 1250, "wrong"),
        ("115", 114.8, "right"),
        ("−2.5", -2.5, "right"),
        ("2.5", -2.5, "wrong"),
        ("inf", math.inf, "right"),
        ("∞", 3, "wrong"),
        ("9e999", math.inf, "wrong"),
        ("9e999", 3, "wrong"),
    ],
)
def test_verdicts(typed, value, verdict):
    assert check_number(typed, value) == verdict


@pytest.mark.parametrize("typed", ["", "a quarter", "1/0", "1/2/3", "%", "1+1", "nan", "1" * 100])
def test_what_is_no_number_is_not_judged(typed):
    with pytest.raises(UserError, match="Give a number"):
        check_number(typed, 0.5)


def test_a_share_may_be_given_without_its_sign_where_it_is_shown_as_a_percentage():
    assert check_number("37.5", 3 / 8, is_percentage=True) == "right"
    assert check_number("0.375", 3 / 8, is_percentage=True) == "right"


def test_a_number_read_off_a_label_accepts_the_fraction_behind_it():
    assert number_in("33.3%") == pytest.approx(0.333) and number_in("1,204") == 1204
    assert check_number("1/3", 0.333, rounding=rounding_of("33.3%")) == "right"
    assert check_number("1205", 1204, rounding=rounding_of("1,204")) == "wrong"


def test_any_fraction_is_right_exactly_or_rounded_and_its_neighbour_is_not():
    rng = random.Random(1)
    for _ in range(300):
        top, bottom = rng.randint(1, 50), rng.randint(51, 20_000)
        value = top / bottom
        for typed in (f"{top}/{bottom}", f"{value:#.3g}", f"{value:#.2g}".replace(".", ",")):
            assert check_number(typed, value) == "right", typed
        assert check_number(f"{top}/{bottom + 1}", value) == "wrong"
        assert check_number(f"{value * 1.02:#.3g}", value) == "wrong"


def test_an_unfinished_question_says_what_it_lacks():
    assert Question("How many?", number="n").lack(["n"]) == ""
    assert "no answer" in Question("How many?").lack(["n"])
    assert "empty" in Question(" ", number="n").lack(["n"])
    assert "marked as right" in Question("Which?", choices=["a", "b"]).lack([])
    assert "two choices" in Question("Which?", choices=["a"], right=1).lack([])
