import json

import pytest

from lmexplorer.cli.main import run
from lmexplorer.topics.keyboard.keystrokes_figure import KeystrokesOptions, keystrokes
from lmexplorer.topics.keyboard.simulator import SimulationSettings, simulate
from lmexplorer.topics.keyboard.suggester import Suggester
from lmexplorer.topics.named_model import NamedModel
from tests.helpers import corpus_of, trained

# A unigram model, so the order is always: the, then, that, cat.
WORDS = "the the the the then then then that that cat\n"


@pytest.fixture(scope="module")
def model():
    return trained(corpus_of(WORDS, "words"), "mle", order=1)


@pytest.mark.parametrize(
    ("text", "suggestions", "keys", "fewest"),
    [
        ("the cat", 5, 2, 2),  # two selections
        ("the cat", 1, 3, 2),  # the, c, cat
        ("the cat", 0, 7, 2),
        ("that cat", 1, 4 + 2, 2),  # "the" stays first: t, h, a, that
        ("that cat", 2, 2 + 2, 2),  # "then" is passed over: t, that
        ("dog the", 5, 4 + 1, 5),  # a new word is typed out, with its space
        ("the, cat.", 5, 5, 5),  # the comma takes back the space, which is typed again
        ("the\ncat", 5, 2, 2),
        ("the(cat", 5, 4, 3),  # the space has to be deleted
    ],
)
def test_worked_cases(model, text, suggestions, keys, fewest):
    result = simulate(model, text, SimulationSettings(suggestions, learn=False))
    assert (result.characters, result.keys, result.fewest_keys) == (len(text), keys, fewest)
    assert result.savings == 1 - keys / len(text)


def test_a_new_word_is_offered_only_after_it_has_been_typed(model):
    assert simulate(model, "giraffe giraffe", SimulationSettings(5)).keys == 8 + 1
    assert simulate(model, "giraffe giraffe", SimulationSettings(5, learn=False)).keys == 15


def test_the_command(model, tmp_path, capsys):
    model.save(saved := tmp_path / "model.lmx")
    (text := tmp_path / "text.txt").write_bytes("\ufeffThe  cat\r\nthe cat\r\n".encode())
    assert not run(["keystrokes", str(saved), str(text), "--suggestions", "1", "--json"], None)
    result = json.loads(capsys.readouterr().out)
    assert (result["savings"], result["ceiling"]) == pytest.approx((1 - 6 / 15, 1 - 4 / 15))
    assert run(["keystrokes", str(saved), str(text), "--suggestions", "-1"], None)
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_a_long_word_takes_no_more_work_than_its_first_letters(model, monkeypatch):
    moves, move = [], Suggester.move
    monkeypatch.setattr(Suggester, "move", lambda self, text: moves.append(len(text)) or move(self, text))
    result = simulate(model, "x" * 50_000 + " the", SimulationSettings())
    assert result.keys == 50_000 + 2 and len(moves) < 120


def test_the_plot_says_which_text_was_typed(model):
    plot = keystrokes([NamedModel("Unigram", 0, model)], corpus_of(WORDS, "words"), KeystrokesOptions())
    assert "first 44 characters of the training text, as nothing is held out" in plot.subtitle
