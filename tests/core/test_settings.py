from dataclasses import dataclass
from typing import Literal

import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.core.settings import Settings, setting


@dataclass(frozen=True)
class Example(Settings):
    order: int = setting(3, "", low=1, high=10)
    lambda_: float | None = setting(None, "", low=0)
    weights: tuple[float, ...] = setting((), "", low=0, high=1)
    by_hand: bool = setting(False, "", more=True)
    method: Literal["em", "hand"] = setting("em", "", more=True)


def test_typed_values_are_read():
    typed = {"order": "5", "lambda": "1e-2", "weights": "0.25, 0.75", "by-hand": "Yes"}
    assert Example.parse(typed) == Example(5, 0.01, (0.25, 0.75), True)
    assert Example.parse({"lambda": "auto"}).lambda_ is None


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"order": 11}, "order must be a whole number from 1 to 10, not 11"),
        ({"order": 2.5}, "whole number"),
        ({"order": None}, "whole number"),
        ({"lambda": "nan"}, "lambda must be a number of at least 0"),
        ({"lambda": "inf"}, "lambda must be"),
        ({"lambda": "0,5"}, "lambda must be"),
        ({"weights": "0.5 2"}, "not '2'"),
        ({"method": "x"}, "one of em, hand"),
        ({"ordre": 1}, "no setting 'ordre'. The settings are: order, lambda,"),
    ],
)
def test_bad_values_are_named(values, message):
    with pytest.raises(UserError, match=message):
        Example.parse(values)


def test_a_description_leaves_out_rare_settings_at_their_defaults():
    assert Example(method="hand").describe() == "order 3, lambda auto, method hand"
