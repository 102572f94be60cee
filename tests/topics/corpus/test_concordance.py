import math

import pytest

import lmexplorer as lm
from lmexplorer import plot
from lmexplorer.topics.corpus.concordance_figure import Search, lines
from tests.helpers import corpus_of
from tests.topics.corpus.test_keywords import scipy_g2

WALKS = ["We walked home. She walks  fast! They ran * far.", "", "A dog walked by."]


def matches(corpus, find, **options):
    return plot.concordance(corpus, find, **options).column("Match")


def test_wildcards():
    corpus = lm.corpus_from(WALKS)
    assert matches(corpus, "WALK*") == ["walked", "walks", "walked"]
    assert matches(corpus, "<s> * *a*ed|ran") == ["<s> We walked", "<s> They ran"]
    assert matches(corpus, ". *") == []
    assert matches(corpus, Search.of_word("*").find) == ["*"]
    assert matches(lm.corpus_from("孫行者笑道。孫大聖道。"), "孫*者") == ["孫行者"]


def test_sorting_by_neighbours():
    corpus = corpus_of("b z x c\na z x\nc y x a b\nx a a")
    assert plot.concordance(corpus, "x", sort="left").column("Before") == ["", "c y", "a z", "b z"]
    assert plot.concordance(corpus, "x", sort="right").column("After") == ["", "a a", "a b", "c"]
    assert matches(corpus, "z|y x", sort="match") == ["y x", "z x", "z x"]


def test_the_whole_text_is_searched_even_if_its_parts_are_files(tmp_path):
    assert len(matches(corpus_of("".join(f"x {n}\n" for n in range(50)), dev=0.2, test=0.2), "x")) == 50
    (dev := tmp_path / "dev.txt").write_text("An owl walked in.")
    corpus = lm.corpus_from(WALKS, dev_file=dev)
    assert plot.concordance(corpus, "walked").column("Before") == ["We", "A dog", "An owl"]
    assert len(matches(corpus, "walked", part="train")) == 2


def test_later_lines_are_shown_on_request():
    corpus = corpus_of("".join(f"x {n}\n" for n in range(620)))
    assert lines(corpus, Search("x", line=601), "").column("After") == [str(n) for n in range(600, 620)]


def test_counts_and_strips_for_each_document():
    corpus = lm.corpus_from(["x " + "y " * 98, "y", "y " * 50 + "x x " + "y " * 47], tokens="spaces")
    counts = plot.concordance(corpus, "x", show="documents")
    assert (counts.column("Count"), counts.column("Tokens")) == ([1, 0, 2], [99, 1, 99])
    strips = plot.concordance(corpus, "x", show="dispersion")
    assert [strip.nonzero()[0].tolist() for strip in strips.values] == [[0], [], [50, 51]]
    assert strips.keys[2][51].place().start == 102


def test_a_passage_stays_within_its_document():
    _, second, last = plot.concordance(lm.corpus_from(WALKS), "walk*").keys
    assert second.passage() == ("We walked home. She ", "walks", " fast! They ran * far.")
    assert last.passage() == ("A dog ", "walked", " by.")


def test_collocations_by_a_worked_table():
    corpus = corpus_of("strong tea now\nstrong tea\nweak tea tea\nstrong man here now\nnow strong")
    # Of the 10 tokens that are not "tea", 3 stand just before it. "strong" is 2 of those, and 4 of all.
    table = plot.collocations(corpus, "tea", left=1, right=0, min_count=2)
    (row,) = table.rows
    assert (row["Collocate"], row["Near"], row["Anywhere"]) == ("strong", 2, 4)
    assert row["Mutual information"] == pytest.approx(math.log2(2 / (4 * 3 / 10)))
    assert row["G²"] == pytest.approx(scipy_g2(2, 2, 3, 7))
    assert lines(corpus, table.keys[0], "").column("Before") == ["strong", "strong"]
    assert not len(plot.collocations(corpus, "coffee"))
