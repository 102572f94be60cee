from fractions import Fraction

import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT
from lmexplorer.text.loading import Source
from lmexplorer.text.options import Reading
from lmexplorer.text.text import Document
from lmexplorer.text.tokenize import tokenize_documents
from lmexplorer.topics.examples import example
from lmexplorer.topics.labs.classifying.classifiers import Classifiers
from lmexplorer.topics.labs.classifying.curves import ErrorPoint, length_plot
from lmexplorer.topics.labs.classifying.figures import heaviest
from lmexplorer.topics.labs.classifying.lab import train
from lmexplorer.topics.labs.classifying.passages import cut
from lmexplorer.topics.labs.classifying.priors import read_prior
from lmexplorer.topics.labs.classifying.reading import read_labelled
from lmexplorer.topics.labs.classifying.scoring import HeldOutTexts
from lmexplorer.topics.labs.classifying.settings import ClassifyingSettings
from lmexplorer.topics.labs.classifying.text_figures import held_out_text


def documents(*rows):
    return [Document("", text, label) for label, text in rows]


def fitted(rows, **settings):
    return Classifiers.fit(tokenize_documents(documents(*rows), Reading()), ClassifyingSettings(**settings))


ROWS = [("x", "a a"), ("x", "a"), ("y", "b")]


def test_bayes_rule_by_hand():
    classifiers = fitted(ROWS, l2=0.1)
    # Witten-Bell over a, b, </s> and <unk>: (count + types / 4) / (tokens + types). The new word is ignored.
    x, y = 2 / 3 * (0.5 / 7) * (2.5 / 7), 1 / 3 * (1.5 / 4) * (1.5 / 4)
    assert classifiers.classify("b new")["Language models"] == pytest.approx([x / (x + y), y / (x + y)])
    assert [classifiers.heaviest(label, 1)[0][0] for label in (0, 1)] == ["a", "b"]
    text = classifiers.tokenize(documents(("x", "a"), ("x", "b"), ("y", "b"), ("y", "b")))
    scores = HeldOutTexts.classed_by(classifiers, text).evaluation("y").scores
    assert scores["Maxent"] == {"Accuracy": 3 / 4, "F1": 2 * 2 / (3 + 2)}


def test_a_prior_and_add_one_by_hand():
    found = fitted(ROWS, prior="0.7", smoother="add-lambda").classify("b")
    # x has 5 tokens and y has 2, with their ends, and there are 4 types.
    x = Fraction(7, 10) * Fraction(0 + 1, 5 + 4) * Fraction(2 + 1, 5 + 4)
    y = Fraction(3, 10) * Fraction(1 + 1, 2 + 4) * Fraction(1 + 1, 2 + 4)
    assert x / (x + y) == Fraction(7, 16)
    assert found["Language models"] == pytest.approx([7 / 16, 9 / 16])
    # Maxent's odds move from the texts' own 2 to 1 to the prior's 7 to 3.
    usual = fitted(ROWS).classify("b")["Maxent"]
    assert found["Maxent"][0] / found["Maxent"][1] == pytest.approx(usual[0] / usual[1] / 2 * 7 / 3, rel=1e-4)


@pytest.mark.parametrize(
    ("typed", "prior"),
    [
        (None, [0.5, 0.3, 0.2]),
        ("equal", [1 / 3] * 3),
        ("0.9", [0.9, 0.06, 0.04]),
        ("doyle = 30%", [0.5, 0.3, 0.2]),
        ("jane austen=1/2, Poe=.4", [0.5, 0.1, 0.4]),
        ("0.33 0.33 0.33", [1 / 3] * 3),
    ],
)
def test_priors_as_people_type_them(typed, prior):
    found = read_prior(typed, ["Jane Austen", "Conan Doyle", "Poe"], np.array([0.5, 0.3, 0.2]))
    assert found == pytest.approx(prior)


@pytest.mark.parametrize(
    "typed", ["1", "0", "-0.5", "0,7", "0.7 0.7", "0.2 0.2", "z=0.5", "x", "1/0", ".1 .1 .8"]
)
def test_bad_priors(typed):
    with pytest.raises(UserError, match="prior"):
        read_prior(typed, ["x", "y"], np.array([0.5, 0.5]))


@pytest.mark.parametrize("tokens", ["words", "characters"])
@pytest.mark.parametrize("smoother", ClassifyingSettings.fields()["smoother"].choices)
def test_the_prior_and_the_tokens_add_up_to_the_posterior(smoother, tokens):
    settings = ClassifyingSettings(prior="0.6", smoother=smoother, tokens=tokens, order=2)
    scored = train(example("topics.csv"), settings).model
    labels = scored.classifiers.labels
    for number, logs in enumerate(scored.texts.log_posteriors["Language models"], 1):
        passage = held_out_text(scored.classifiers, scored.texts, number)
        rival, best = passage.styles
        bits = passage.to_table().column(f"Bits for {labels[best]} against {labels[rival]}")
        assert np.isfinite(bits).all() and bits[1:] == list(passage.values)
        assert sum(bits) == pytest.approx(logs[best] - logs[rival])


def test_the_example_beats_guessing():
    scores = train(example("topics.csv"), ClassifyingSettings()).report.evaluation.scores
    assert scores["Commonest class"]["Accuracy"] == pytest.approx(1 / 3)
    assert min(scores[method]["Accuracy"] for method in ("Maxent", "Language models")) > 0.75


def test_a_test_folder_is_held_out(tmp_path):
    for name in ("train/sun/1", "train/sun/2", "train/rain/1", "test/rain/1"):
        (path := tmp_path / f"{name}.txt").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"Much {path.parent.name} on day {path.stem} of {name[:4]}.")
    report = train(Source.of(tmp_path), ClassifyingSettings()).report
    assert report.sizes == "3 texts to learn from, 1 held out"
    assert report.evaluation.scores["Maxent"]["Accuracy"] == 1


def test_labels_as_people_type_them(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "text,label\na,Sport.\nb,sport\nc,sport\nd,\ne,art|sport\nf,art\n"
    )

    def labels(**settings):
        return [each.label for each in read_labelled(Source.of(path), ClassifyingSettings(**settings))]

    assert labels() == ["sport"] * 3 + ["art"]
    assert labels(target="art") == ["art"] * 2 + ["not art"] * 3
    with pytest.raises(UserError, match="too few texts"):
        train(Source.of(path), ClassifyingSettings())
    path.write_text("text,score\nOne text,1\n")
    with pytest.raises(UserError, match="no texts with labels"):
        labels()


def test_the_error_has_wilsons_interval():
    point = ErrorPoint(10, 100, {"Commonest class": 0.5, "Maxent": 0.1, "Language models": 0.0})
    plot = length_plot([point], "word", "a 0.7 and b 0.3")
    assert np.ravel(plot.series[1].band) == pytest.approx([0.0552, 0.1744], abs=1e-4)
    assert plot.data.column("Language models: 95% interval") == ["0.0–3.7%"]
    assert "a 0.7 and b 0.3" in plot.subtitle


def test_an_editions_marks_for_italics_are_no_evidence():
    (passage,) = cut([Document("a", "_You_ say _so very_, to snake_case and ___.", "a")], 100, SILENT)
    assert passage.text.strip() == "You say so very, to snake_case and ___."


def test_the_classes_weights_are_on_one_scale():
    plots = heaviest(train(example("topics.csv"), ClassifyingSettings()).model.classifiers).figures
    ((low, high),) = {plot.x.limits for plot in plots}
    assert all(low <= weight <= high for plot in plots for weight in plot.series[0].values)
