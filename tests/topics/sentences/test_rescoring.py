import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.topics.sentences.hypotheses.rescoring import accuracy, parse, rank, read_lines
from tests.helpers import corpus_of, trained

TEXT = "the big dog\nthe big dog\nthe big dog\nthe pig dog\n"


@pytest.mark.parametrize(
    ("weight", "big"), [(1, 0.4 * 3 / (0.4 * 3 + 0.6)), (2, 0.4 * 9 / (0.4 * 9 + 0.6)), (0, 0.4)]
)
def test_bayes_rule(weight, big):
    found = rank(trained(corpus_of(TEXT), "mle", order=2), parse("the {big:0.4/pig: 0,6} dog"), weight)
    assert {each.text: each.posterior for each in found} == pytest.approx(
        {"the big dog": big, "the pig dog": 1 - big}
    )


def test_a_long_line_is_searched_and_an_alternative_may_be_empty():
    model = trained(corpus_of("a b " * 6), "witten-bell", order=2)
    assert rank(model, parse("{b/a} {a/b} " * 6 + "{a/}"))[0].text == ("a b " * 6).strip()


def test_an_unknown_word_does_not_get_all_the_unknown_mass():
    corpus = corpus_of(TEXT + "".join(f"the w{i} dog\n" for i in range(20)), min_count=2)
    assert rank(trained(corpus, "witten-bell", order=2), parse("the {zig/big} dog"))[0].text == "the big dog"


def test_accuracy_shares_ties():
    model = trained(corpus_of(TEXT), "mle", order=2)
    lattices = [
        parse(line) for line in ("the {*big/pig} dog", "the {*big:0.1/pig:0.9} dog", "{a/the} big dog")
    ]
    assert [accuracy(lattices, [rank(model, each, weight) for each in lattices]) for weight in (0, 1)] == [
        0.25,
        0.5,
    ]


@pytest.mark.parametrize("line", ["the {big dog", "{a/{b/c}}", "{a:0.5/b}", "{a:-3/b:-4}"])
def test_a_bad_line_is_named(line, tmp_path):
    (path := tmp_path / "a.txt").write_text(f"{{a/b}}\n{line}\n")
    with pytest.raises(UserError, match="line 2"):
        read_lines(path)
