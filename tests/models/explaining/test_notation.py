from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest

from lmexplorer.models.explaining.notation import Html, Latex, Notation, Written
from lmexplorer.models.explaining.terms import Quantity
from tests.helpers import SAM, corpus_of, trained

A, B, C = (Quantity(n, symbol) for n, symbol in ((6, "a"), (3, "b"), (Fraction(2, 3), "c")))


@pytest.mark.parametrize(
    ("term", "symbols", "numbers", "latex"),
    [
        (A - (B - C), "a − (b − c)", "6 − (3 − 2/3)", r"a - \left(b - c\right)"),
        ((A + B) / (B * C), "(a + b) / (b × c)", "(6 + 3) / (3 × (2/3))", r"\frac{a + b}{b \times c}"),
        (
            np.maximum(A - B, 0) * B,
            "max(a − b, 0) × b",
            "max(6 − 3, 0) × 3",
            r"\max\left(a - b, 0\right) \times b",
        ),
    ],
)
def test_brackets_go_only_where_they_are_needed(term, symbols, numbers, latex):
    assert (Notation().term(term, False), Notation().term(term, True)) == (symbols, numbers)
    assert Latex().term(term, False) == latex


def test_the_textbook_exercise_is_worked_in_exact_fractions():
    model = trained(corpus_of(SAM, conventions="textbook"), "add-lambda", order=2, lambda_=1)
    written = Written(model.working(model.vocabulary.context("am"), model.vocabulary.index["Sam"]))
    assert "= (2 + 1) / (3 + 1 × 11)\n    = 3/14\n    ≈ 0.214286" in written.text()
    assert r"\frac{3}{14}" in written.latex()
    assert '<a href="ngram:{},{}">2</a>'.format(*model.vocabulary.ids(["am", "Sam"])) in written.html()


def test_corpus_words_stay_text():
    model = trained(corpus_of("<b> 5% a_b\n"), "witten-bell")
    written = Written(model.working(model.vocabulary.context("<b> 5%"), model.vocabulary.index["a_b"]))
    assert "<b>" not in written.html() and "&lt;b&gt;" in written.html()
    assert r"\text{5\%}" in written.latex() and "a_b" not in written.latex()


@pytest.mark.parametrize(
    ("term", "above", "lines"),
    [(A / B + B * B, ["6"], ["=63", "+3×3"]), ((A / B + B) / A, ["63+3", "6"], ["=63+36"])],
)
def test_fractions_are_stacked_on_screen(term, above, lines):
    notation = Html(linked=False)
    side = notation.side(f"= {notation.term(term, True)}").replace("&nbsp;", "").replace("> ", ">")
    page = ElementTree.fromstring(f"<div>{side}</div>")

    def texts(elements):
        return ["".join(each.itertext()).replace(" ", "") for each in elements]

    assert (texts(page.iterfind(".//td[@class='over']")), texts(page)) == (above, lines)


def test_a_fraction_that_is_too_wide_is_written_with_a_slash():
    wide = (A * B + B * C + A * C) / B
    assert "over" in Html(linked=False, line=30).term(wide, False)
    assert Html(linked=False, line=12).term(wide, False).endswith(") / <i>b</i>")


def test_each_kind_of_symbol_is_defined_once():
    model = trained(corpus_of(SAM), "modified-kneser-ney", order=3)
    written = Written(model.working(model.vocabulary.context("I am"), model.vocabulary.index["Sam"]))
    for definition in (
        "that was seen 3 times or more.",
        "which goes to the shorter",
        "seen in the place of •",
    ):
        assert written.text().count(definition) == written.html().count(definition) == 1
