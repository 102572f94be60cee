import json
import math
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chi2_contingency

import lmexplorer as lm
from lmexplorer.cli.main import run
from lmexplorer.topics.corpus import keywords as counting
from lmexplorer.topics.corpus.association import log_likelihood
from lmexplorer.topics.corpus.keywords_figure import lines_on_both_sides
from tests.helpers import corpus_of, random_text


def scipy_g2(a, b, total_a, total_b):
    table = [[a, b], [total_a - a, total_b - b]]
    return chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic


def plain_counts(string, n):
    sentences = [line.split() for line in string.splitlines()]
    return Counter(" ".join(words[i : i + n]) for words in sentences for i in range(len(words) - n + 1))


@pytest.mark.parametrize("cells", [(3, 0, 10, 20), (10, 1, 10, 20), (400_000, 390_000, 8_000_000, 8_100_000)])
def test_g2_is_scipys(cells):
    a, b, *totals = cells
    assert log_likelihood(np.array([a]), np.array([b]), *totals)[0] == pytest.approx(
        scipy_g2(*cells), rel=1e-7
    )


@pytest.mark.parametrize("largest_key", [counting._LARGEST_KEY, 3000])
def test_every_ngram_agrees_with_a_plain_count(monkeypatch, largest_key):
    monkeypatch.setattr(counting, "_LARGEST_KEY", largest_key)
    one, other = random_text(1, 50, 8), random_text(2, 30, 12)
    # The split and the minimum count make no difference.
    rows = lm.keywords(corpus_of(one, dev=0.2, min_count=20), corpus_of(other), order=4, top=0).rows
    counts = {n: (plain_counts(one, n), plain_counts(other, n)) for n in (1, 2, 3, 4)}
    assert sorted(row["N-gram"] for row in rows) == sorted(x for a, b in counts.values() for x in a + b)
    assert [row["G²"] for row in rows] == sorted((row["G²"] for row in rows), reverse=True)
    for row in rows:
        in_a, in_b = counts[len(row["N-gram"].split())]
        a, b = in_a[row["N-gram"]], in_b[row["N-gram"]]
        assert (row["Count A"], row["Count B"]) == (a, b)
        assert row["G²"] == pytest.approx(scipy_g2(a, b, in_a.total(), in_b.total()), rel=1e-7, abs=1e-10)
        assert row["Log ratio"] == pytest.approx(
            math.log2((a or 0.5) / in_a.total() * in_b.total() / (b or 0.5))
        )
    assert lm.keywords(corpus_of(one), corpus_of(other), order=4, top=7).rows == rows[:7]


def test_spread_tells_a_habit_from_one_chapters_name():
    one = corpus_of("quite so\n" * 95 + "ann ann\n" * 5)
    other = corpus_of("just so\n" * 100)
    spreads = {row["N-gram"]: (row["Spread A"], row["Spread B"]) for row in lm.keywords(one, other)}
    assert spreads == {"quite": (0.95, 0), "ann": (0.05, 0), "just": (0, 1), "so": (0.95, 1)}
    assert "ann" not in lm.keywords(one, other, min_spread=10).column("N-gram")
    assert lm.plot.keywords(one, other).series[-1].texts == ["ann"]


def test_both_sides_are_read_alike_and_lead_to_their_lines():
    table = lm.keywords(lm.corpus_from("Oh, Ann! Oh no.", tokens="characters"), lm.corpus_from("OH dear"))
    row = table.column("N-gram").index("oh")
    assert (table.rows[row]["Count A"], table.rows[row]["Count B"]) == (2, 1)
    in_a, in_b = lines_on_both_sides(table.keys[row]).figures
    assert (in_a.column("After"), in_b.column("Match")) == ([", Ann!", "no."], ["OH"])
    assert "!" not in lm.keywords(lm.corpus_from("Oh!"), lm.corpus_from("No"), punctuation=False).column(
        "N-gram"
    )


def test_a_document_against_its_corpus_is_against_the_rest():
    corpus = lm.corpus_from(["a b", "a c", "c c"])
    counts = {
        row["N-gram"]: (row["Count A"], row["Count B"]) for row in lm.keywords("1", corpus, within=corpus)
    }
    assert counts == {"a": (1, 1), "b": (1, 0), "c": (0, 3)}
    for a, b, problem in (("1", "1", "same text"), ("1", "9", "no category or document"), (1, "2", "path")):
        with pytest.raises(lm.UserError, match=problem):
            lm.keywords(a, b, within=corpus)


def test_the_command(tmp_path, capsys):
    (a := tmp_path / "a.txt").write_text("Red fox\nred hen\n")
    (b := tmp_path / "b.txt").write_text("blue hen\n")
    assert run(["keywords", str(a), str(b), "--json", "--top", "2", "--sentences", "lines"], None) == 0
    assert json.loads(capsys.readouterr().out) == [
        {
            "ngram": "blue",
            "count_a": 0,
            "count_b": 1,
            "g2": pytest.approx(scipy_g2(0, 1, 4, 2)),
            "log_ratio": -2,
        },
        {
            "ngram": "red",
            "count_a": 2,
            "count_b": 0,
            "g2": pytest.approx(scipy_g2(2, 0, 4, 2)),
            "log_ratio": 1,
        },
    ]
    assert run(["keywords", "a.txt", "b.txt", "--within", str(tmp_path), "--order", "5"], None) == 0
    assert "red fox" in capsys.readouterr().out
    assert run(["keywords", str(a), str(b), "--out", str(tmp_path / "k.csv")], None) == 0
    assert "Spread A" in (tmp_path / "k.csv").read_text("utf-8-sig")
    assert run(["keywords", str(a), str(b), "--out", str(a)], None) == 1


def test_an_export_has_every_line_of_both_sides():
    table = lm.keywords(corpus_of("red\n" * 620), corpus_of("blue red\n" * 5))
    assert len(lines_on_both_sides(table.keys[table.column("N-gram").index("red")]).to_table()) == 625


def test_marks_of_italics_count_in_the_totals_but_are_no_keywords():
    a, b = lm.corpus_from(["I _do_ say"] * 9), lm.corpus_from(["I do not say"] * 9)
    listed, every = lm.keywords(a, b, order=2), lm.keywords(a, b, order=2, top=0)
    assert every.column("N-gram")[0] == "_"
    assert listed.rows == [row for row in every.rows if "_" not in row["N-gram"]]
    assert "italics" in listed.caption and "italics" not in every.caption


def test_chinese_n_grams_have_no_spaces_that_the_text_has_not():
    listed = lm.keywords(lm.corpus_from("我用 Python 写字"), lm.corpus_from("他在看书"), order=3)
    assert {"我用", "我用 python", "他在看"} <= set(listed.column("N-gram"))


def test_a_document_of_several_categories_is_in_each(tmp_path):
    files = {"1": "a a", "2": "b", "3": "c", "4": "d", "cats.txt": "1 grain wheat\n2 grain\n3 oil\n4 wheat"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    rows = lm.keywords("grain", "oil", within=lm.load_corpus(tmp_path))
    assert {row["N-gram"]: row["Count A"] for row in rows} == {"a": 2, "b": 1, "c": 0}
