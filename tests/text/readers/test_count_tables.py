import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.text.count_table import TableSizes
from lmexplorer.text.readers.count_tables import as_typed, read_count_table, typed_count_table

PAIRS = {("red", "fox"): 1200, ("fox", "red"): 2}
WITH_TOTALS = PAIRS | {("red",): 4000, ("fox",): 25}


def listed(table):
    return {ngram: count for ngram, count in table.counts.items() if count}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("history,total,red,fox\nred,4000,0,1200\nfox,25,2,0", WITH_TOTALS),
        (";red;fox;Total\nred;;1.200;4.000\nfox;2;;25\nTotal;2;1200;4025", WITH_TOTALS),
        ("\tred\tfox\nred\t0\t1,200\nfox\t2\t\nunigrams\t4,000\t25", WITH_TOTALS),
        ("     red  fox\nred  -    1,200\nfox  2    0\ntotal 2 1200", PAIRS),
        ("| | red | fox |\n|--|--|--|\n| red | 0 | 1200 |\n| fox | 2 | 0 |", PAIRS),
        ("red\t4000\nred fox\t1200\nfox\t25\nfox red\t2", WITH_TOTALS),
        ("red 4000\n\nred fox 1,200\nfox 25\nfox red 2", WITH_TOTALS),
        ("  1200 red fox\n     2 fox red", PAIRS),
        ("w1,w2,freq\nred,fox,1200\nfox,red,2", PAIRS),
        ("N-gram,Count,Probability\nred fox,1200,0.9\nfox red,2,0.1", PAIRS),
        ("red fox,1200\nfox red,2.0", PAIRS),
        ("red fox,1.2E+03\nfox red,2\nTotal,1202", PAIRS),
        ("red,fox,history,Notes\n0,1200,red,checked\n2,0,fox,", PAIRS),
        (",1,2\n1,0,5\n2,3,0", {("1", "2"): 5, ("2", "1"): 3}),
    ],
)
def test_the_forms_of_a_table(text, expected, tmp_path):
    assert listed(typed_count_table(text, TableSizes())) == expected
    is_aligned = "  " in text or "|" in text or "\n\n" in text
    for name in ["counts.txt"] if is_aligned else ["counts.txt", "counts.csv"]:
        (path := tmp_path / name).write_text(text, "utf-8")
        assert listed(read_count_table(path, TableSizes())) == expected
        assert listed(typed_count_table(as_typed(path)[0], TableSizes())) == expected


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (",a,b\na,1,x\nb,2,3", "line 2, column “b”: “x” is not a count"),
        (",a,b\na,1,0.5\nb,2,3", "line 2, column “b”"),
        (",a,b\na,1,2\nb,-2,3", "line 3, column “a”"),
        ("a b\na 1 2\nb 2", "line 3: the row has 1 counts for 2"),
        ("h,total,a,b\na,2,1,2\nb,9,2,3", "line 2, column “total”: “a” has a total of 2, but .* 3"),
        ("h,total,a,b\na,9,1,2\nb,,2,3", "line 3.*“b” has no total"),
        ("a b 1\na b 2", "line 2: “a b” has a count already"),
        ("a b 1\na c", "line 2: “c” is not a count"),
        ("a <s> 1", "line 1: <s> can only begin"),
        ("It was a dark night.\nAnd stormy.", "line 1: there is no count"),
        ("", "no counts"),
    ],
)
def test_a_mistake_is_named(text, problem):
    with pytest.raises(UserError, match=problem):
        typed_count_table(text, TableSizes())


def test_sizes_must_fit_the_table():
    with pytest.raises(UserError, match="V is 1"):
        typed_count_table("a b 1", TableSizes(vocabulary_size=1))
    with pytest.raises(UserError, match="single words"):
        typed_count_table("a b 1", TableSizes(total_tokens=3))
    with pytest.raises(UserError, match="N is 3"):
        typed_count_table("a 5\na b 1", TableSizes(total_tokens=3))
