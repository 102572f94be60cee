"""Models of different vocabularies and tokens, side by side."""

from dataclasses import replace

import numpy as np
import pytest

import lmexplorer
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import bundled
from lmexplorer.figures.spec import Panels
from lmexplorer.text.options import Reading
from lmexplorer.text.splits import Part
from lmexplorer.text.tokenize import tokenize
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.perplexity.bars_figure import comparison_plot
from lmexplorer.topics.perplexity.comparison import TextResults
from lmexplorer.topics.perplexity.comparison_figure import comparison_tables
from lmexplorer.topics.perplexity.scoring import score_text
from lmexplorer.topics.perplexity.stretches import common_stretches

TEXT = "\n".join(f"I will be home at {hour}. See you then, “Zyx”! Call me." for hour in range(1, 25))


def trained(order, **options):
    corpus = lmexplorer.load_corpus(bundled("corpora") / "messages.txt", **options)
    return lmexplorer.train(corpus, "kneser-ney", order=order)


@pytest.fixture(scope="module")
def models():
    return {
        "words": trained(3),
        "lines": trained(3, sentences="lines", case="keep"),
        "letters": trained(2, tokens="characters"),
    }


def test_bits_per_character_ranks_what_perplexity_cannot(models):
    table = lmexplorer.compare(models, TEXT)
    rows = {row["Model"]: row for row in table}
    assert table.names[:4] == ["Model", "Bits per character", "95% interval", "Paired test"]
    assert rows["letters"]["Perplexity"] < rows["words"]["Perplexity"]
    assert table.best is models["words"] and rows["words"]["Paired test"] == "best"
    assert "p < 0.001" in rows["letters"]["Paired test"] and rows["letters"]["Perplexity test"] == "–"
    assert table.column("Token") == ["word", "word", "character"]
    for name, row in rows.items():
        score = models[name].score(TEXT)
        low, high = map(float, row["95% interval"].split("–"))
        assert low < row["Bits per character"] == score.bits_per_character < high
        parts = [row[f"For {part}"] for part in ("tokens", "spelling", "capitals", "spaces")]
        assert sum(parts) == pytest.approx(score.bits_per_character)
        assert (row["Tokens"], row["log₂ P"]) == (score.tokens, score.log_probability)
        assert row["Characters"] == len(TEXT) + 1


def test_readings_are_paired_where_all_begin_a_sentence():
    text = "One. Two.\n* * *\nThree.\nFour. Five. Six."
    auto, lines = (tokenize(text, Reading(sentences=how)).written for how in ("auto", "lines"))
    ours, theirs = common_stretches([auto, lines])
    assert [auto[n] for n in ours] == ["One.", "* * *", "Four."]
    assert [lines[n] for n in theirs] == ["One. Two.", "* * *", "Four. Five. Six."]


def test_the_bars_have_one_unit_and_a_row_for_each_model(models):
    plot = lmexplorer.plot.perplexity(models, TEXT)
    assert plot.x.label.startswith("Bits per character") and plot.y.categories == list(models)
    assert plot.series[0].values == [model.score(TEXT).bits_per_character for model in models.values()]


def test_a_rebuilt_text_has_perplexities_and_a_reason(models):
    text = tokenize(TEXT, Reading())
    part = Part.whole(replace(text, written=replace(text.written, rebuilt=True)))
    with pytest.raises(UserError, match="saved without its spelling"):
        _ = models["words"].score(part).bits_per_character
    named = [NamedModel(name, n, models[name]) for n, name in enumerate(["words", "lines"])]
    results = [TextResults("Old", [score_text(each.model, part) for each in named], [None] * 2, len(part))]
    table = comparison_tables(named, [None] * 2, results, None).summary
    assert "Bits per character" not in table.names and "No bits per character for Old" in table.subtitle
    plot = comparison_plot(named, results)
    assert isinstance(plot, Panels) and plot.figures[0].x.label == "Perplexity per word"


@pytest.mark.parametrize("colour", ["surprisal", "rank"])
def test_an_unknown_word_is_marked_and_is_never_the_easy_one(models, colour):
    passage = lmexplorer.plot.coloured_text(models["words"], "I will see Zyx at home.", colour=colour)
    assert [passage.tokens[n] for n in passage.unknown] == ["Zyx"]
    assert passage.tokens[np.nanargmax(passage.values)] == "Zyx"
    assert passage.to_table().column("Unknown") == [0, 0, 0, 1, 0, 0, 0, 0]


def test_lists_of_sentences_quote_the_text_and_name_the_unknown_words(models):
    table = lmexplorer.plot.sentences(models["words"], ["See you at home.", "See Zyx,Qwv ."])
    assert table.column("Sentence") == ["See Zyx,Qwv .", "See you at home."]
    assert table.column("Unknown") == ["Zyx, Qwv", ""]


@pytest.mark.parametrize("name", ["words", "letters"])
def test_coloured_text_quotes_the_text_with_its_own_spaces(models, name):
    line = "“Go, my dear,” cried (her) mother."
    passage = lmexplorer.plot.coloured_text(models[name], line)
    spaced = [token if n in passage.joined else f" {token}" for n, token in enumerate(passage.tokens)]
    assert "".join(spaced).replace("▁", " ").strip() == f"{line} </s>"
