import math

import pytest
from scipy import stats

import lmexplorer as lm
from lmexplorer import UserError, plot

GROUPS = {
    "a": ["I am Sam", "Sam I am", "I do not", "green eggs and"],
    "b": ["I Sam am", "Sam am I", "I not do", "green and eggs"],
    "c": ["I am I", "Sam I do", "I do like", "green eggs Sam"],
}


@pytest.fixture(scope="module")
def model():
    text = ["I am Sam", "Sam I am", "I am Sam", "I do not like green eggs and Sam"]
    return lm.train(lm.corpus_from(text), "witten-bell", order=2)


@pytest.fixture
def differences(model, tmp_path):
    def rows(first_column, groups=GROUPS, repeats=1, **options):
        lines = [f"{n},{name},{text}\n" for name, texts in groups.items() for n, text in enumerate(texts)]
        (path := tmp_path / "s.csv").write_text(
            f"{first_column},condition,sentence\n" + "".join(lines * repeats)
        )
        return plot.conditions(model, path, show="differences", **options).rows

    return rows


def test_items_are_paired_and_holm_allows_for_the_pairs(model, differences):
    bits = {name: [model.score(text).bits for text in texts] for name, texts in GROUPS.items()}
    rows = differences("item")
    assert [row["Conditions"] for row in rows] == ["b − a", "c − a", "c − b"]
    for row in rows:
        test = stats.ttest_rel(bits[row["Conditions"][0]], bits[row["Conditions"][-1]])
        assert (row["Items"], row["t"], row["p"]) == pytest.approx(("4 paired", test.statistic, test.pvalue))
        assert (row["Low"], row["High"]) == pytest.approx(tuple(test.confidence_interval()))
    least = 0
    for row, factor in zip(sorted(rows, key=lambda row: row["p"]), (3, 2, 1), strict=True):
        least = max(least, row["p"] * factor)
        assert row["p (Holm)"] == pytest.approx(min(least, 1))


def test_without_items_it_is_welchs_test_and_repeated_rows_count_once(model, differences):
    a, b = ([r["bits"] for r in model.surprisal(GROUPS[name]) if r["position"] == 2] for name in "ab")
    test = stats.ttest_ind(b, a, equal_var=False)
    row = differences("other", repeats=3, position=2)[0]
    assert (row["Items"], row["df"], row["p"]) == pytest.approx(("4 and 4", test.df, test.pvalue))


def test_the_same_words_have_no_test_and_what_cannot_be_tested_is_refused(differences):
    row = differences("item", position=1)[0]
    assert row["Bits"] == 0 and math.isnan(row["p (Holm)"])
    with pytest.raises(UserError, match="position 9"):
        differences("item", position=9)
    with pytest.raises(UserError, match="only the condition “a”"):
        differences("item", {"a": GROUPS["a"]})
