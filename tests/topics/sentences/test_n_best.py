import math

import pytest

from lmexplorer import UserError, rescore
from tests.helpers import corpus_of, trained

TEXT = "the big dog\n" * 3 + "the pig dog\n"
LIST = """\
utterance,log_score,text,reference
a,-2.5,the pig dog,the big dog
a,-3.5,the big dog,the big dog
b,-1.5,the big dog,The big old dog
b,-4.5,the pig dog,The big old dog
"""


@pytest.fixture(scope="module")
def model():
    return trained(corpus_of(TEXT), "mle", order=2)


@pytest.fixture
def write(tmp_path):
    def write(text, name="list.csv"):
        (path := tmp_path / name).write_text(text, "utf-8")
        return path

    return write


def test_totals_and_error_rates(model, write):
    result = rescore(model, write(LIST), 2, penalty=0.5)
    first = result.hypotheses.rows[0]
    assert (first["Hypothesis"], first["Errors"]) == ("the big dog", 0)
    assert first["Total"] == pytest.approx(-3.5 + 2 * math.log(3 / 4) - 0.5 * 3)
    rates = result.first_pass_error_rate, result.word_error_rate, result.best_possible_error_rate
    assert rates == (2 / 7, 1 / 7, 1 / 7)


def test_the_models_choices_stand_side_by_side(model, write):
    other = trained(corpus_of("the pig dog\nthe pig dog\nthe big dog"), "mle", order=2)
    table = rescore({"Big": model, "Pig": other}, write(LIST), 2).choices
    assert [tuple(row.values()) for row in table.rows[:4]] == [
        ("a", "First pass", "the pig dog", 1),
        ("a", "Big", "the big dog", 0),
        ("a", "Pig", "the pig dog", 1),
        ("b", "First pass", "the big dog", 1),
    ]
    assert "1 of 2" in table.subtitle and "Pig (Maximum likelihood, order 2" in table.caption


@pytest.mark.parametrize(
    ("base", "turning_point"), [("e", 1 / math.log(3)), (10, 1 / math.log10(3)), (2, 0.63093)]
)
def test_the_sweep_turns_where_the_base_says(model, write, base, turning_point):
    (line,) = rescore(model, write(LIST), 2, base=base).sweep().series
    assert line.y.tolist() == [2 / 7 if weight < turning_point else 1 / 7 for weight in line.x]
    assert len(set(line.y)) == 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.csv",
            "Hyp;AC cost;utt_id\nthe pig dog;2,5;a\nthe big dog;3,5;\nthe big dog;1,5;b\nthe pig dog;4,5;",
        ),
        ("a.txt", "a\t−2.5\tthe pig dog\nb\t-1.5\tthe big dog\na\t-3.5\tthe big dog\nb\t-4.5\tthe pig dog"),
        (
            "a.csv",
            "id,text,score\na-1,the pig dog,-2.5\na-2,the big dog,-3.5\n"
            "b-1,the big dog,-1.5\nb-2,the pig dog,-4.5",
        ),
        (
            "a.nbest",
            "a ||| the pig dog ||| lm: 1 ||| -2.5\na ||| the big dog ||| lm: 1 ||| -3.5\n"
            "b ||| the big dog ||| lm: 1 ||| -1.5\nb ||| the pig dog ||| lm: 1 ||| -4.5",
        ),
    ],
)
def test_other_forms_of_the_list(model, write, name, text):
    expected = rescore(model, write(LIST)).hypotheses
    found = rescore(model, write(text, name)).hypotheses
    assert all(found.column(column) == expected.column(column) for column in found.names)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("text", "b the big old dog\na the big dog\n"),
        ("ref.trn", "the big dog (a)\nthe big old dog (b)\n"),
        ("ref.txt", "the big dog\nthe big old dog\n"),
        ("ref.csv", "utt,transcript\nb,the big old dog\na,the big dog\n"),
        ("ref.tsv", "b\tthe big old dog\na\tthe big dog\n"),
    ],
)
def test_references_in_a_second_file(model, write, name, text):
    without = write("\n".join(line.rpartition(",")[0] for line in LIST.splitlines()))
    assert math.isnan(rescore(model, without).word_error_rate)
    assert rescore(model, without, references=write(text, name)).word_error_rate == 1 / 7


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("-3.5", "low", "row 3, column “log_score”: “low” is not"),
        ("-3.5,the big dog,the big dog", "-3.5,the big dog,a dog", "row 3, column “reference”"),
        ("-", "", "may be costs"),
        ("log_score", "goodness", "no column called “score”"),
        ("log_score", "probability", "row 2.*not a probability"),
    ],
)
def test_a_mistake_is_named(model, write, old, new, problem):
    with pytest.raises(UserError, match=problem):
        rescore(model, write(LIST.replace(old, new)))


def test_columns_and_costs_can_be_named(model, write):
    path = write(LIST.replace("-", "").replace("log_score", "badness"))
    assert rescore(model, path, score_column="badness", scores="costs").word_error_rate == 1 / 7


def test_the_first_pass_decides_where_the_model_allows_nothing(model, write):
    assert rescore(model, write("id,score,text\na,-9,dog dog\na,-1,big big\n")).chosen == {"a": "big big"}


@pytest.mark.parametrize("tokens", ["words", "characters", "subwords"])
def test_each_hypothesis_gets_the_models_own_score(write, tokens):
    model = trained(corpus_of(TEXT, tokens=tokens), "witten-bell")
    texts = ["the big dog", "", "the zebra. The dog", "the pig"]
    table = rescore(
        model, write("id,score,text\n" + "".join(f"a,-1,{text}\n" for text in texts)), base=2
    ).hypotheses
    found = dict(zip(table.column("Hypothesis"), table.column("Model"), strict=True))
    for text in filter(None, texts):
        assert found[text] == pytest.approx(-model.score(text).bits)
    assert 2 ** found[""] == pytest.approx(dict(model.predict("", top=0))["</s>"])
    assert rescore(model, "the {pig/big} dog").rankings[0].rows[0]["Hypothesis"] == "the big dog"


def test_a_model_of_scores_will_do(write):
    assert rescore(trained(corpus_of(TEXT), "stupid-backoff"), write(LIST)).word_error_rate == 1 / 7
