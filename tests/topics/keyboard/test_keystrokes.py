import json

import pytest

from lmexplorer.cli.main import run
from lmexplorer.core.monitor import Monitor
from lmexplorer.topics.keyboard.keystrokes_figure import KeystrokesOptions, keystrokes
from lmexplorer.topics.keyboard.simulator import SimulationSettings, simulate, simulate_each
from lmexplorer.topics.keyboard.suggester import Suggester
from lmexplorer.topics.named_model import NamedModel
from tests.helpers import corpus_of, random_text, trained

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


def test_several_numbers_of_suggestions_ask_the_model_no_more_than_the_smallest_does(monkeypatch):
    model, text = trained(corpus_of(random_text(0), "words"), "witten-bell"), random_text(1)[:300]
    alone = [simulate(model, text, SimulationSettings(count)) for count in (1, 2, 5)]
    asked, distribution = [], type(model).distribution
    monkeypatch.setattr(type(model), "distribution", lambda *args: asked.append(1) or distribution(*args))
    assert simulate_each(model, text, [1, 2, 5], learn=True) == alone
    together = len(asked)
    simulate(model, text, SimulationSettings(1))
    assert len(asked) == 2 * together and alone[0].keys > alone[2].keys


def test_the_plot_is_published_as_each_model_is_done(model):
    monitor, so_far = Monitor(), []
    monitor.publish = so_far.append
    both = [NamedModel("First", 0, model), NamedModel("Second", 1, model)]
    plot = keystrokes(both, corpus_of(WORDS, "words"), KeystrokesOptions(), monitor)
    assert [[line.label for line in each.series] for each in (*so_far, plot)] == [
        ["First"],
        ["First", "Second"],
    ]
    assert so_far[0].subtitle == f"{plot.subtitle} Second is still typing…"
