import pytest

from lmexplorer.topics.labs.maxent.figures import EXAMPLES


def shown(app):
    return list(app.figure.series[0].values)


def listed(app):
    app.settle()
    return {column.name: list(column.values) for column in app.page.table.figure().columns}


def test_the_translations_of_star(app):
    page = app.go("labs/maxent")
    texts = [text.split(" = ")[1] for text in app.figure.series[0].texts]
    assert texts == ["0.185857", "0.114143", "0.192929", "0.314143", "0.192929"]
    assert app.figure.y.categories[0].startswith("सितारा")

    app.type(page.constraints, "")
    assert shown(app) == pytest.approx([1 / 5] * 5)
    app.type(page.constraints, "p(सितारा) + p(b) = 3/10")
    assert shown(app) == pytest.approx([3 / 20, 3 / 20, 7 / 30, 7 / 30, 7 / 30])
    assert [text.split(" = ")[-1] for text in app.figure.series[0].texts] == ["3/20"] * 2 + ["7/30"] * 3

    app.type(page.constraints, "\np(e) = 0.1\np(a) = 1/2", replace=False)
    app.settle()
    assert (
        page.canvas.message() == "No distribution meets “p(सितारा) + p(b) = 3/10” and “p(a) = 1/2” together."
    )
    assert not page.figures()

    # Iterative scaling only creeps towards a zero that no constraint states.
    app.type(page.constraints, "p(a) + p(b) = 1/2\np(a) = 1/2")
    assert shown(app) == pytest.approx([1 / 2, 0, 1 / 6, 1 / 6, 1 / 6], abs=1e-6)
    app.press("Star")
    assert page.state["constraints"] == EXAMPLES["Star"].constraints


def test_iterative_scaling_on_profit(app, tmp_path):
    page = app.go("labs/maxent")
    app.press("Profit")
    assert shown(app) == pytest.approx([0.2, 0.2, 0.2, 0.4])

    app.press("Start")
    assert app.figure.subtitle.startswith("Z = 4.")
    assert listed(app) == {
        "Feature": ["p(1, 1) = 2/5", "filler"],
        "Weight": [1, 1],
        "Observed": [0.4, 0.6],
        "Expected": [0.25, 0.75],
    }
    app.press("Step")
    assert listed(app)["Weight"] == pytest.approx([0.4 / 0.25, 0.6 / 0.75])
    assert listed(app)["Expected"] == pytest.approx([0.4, 0.6])
    assert shown(app) == pytest.approx([0.2, 0.2, 0.2, 0.4])
    app.press("Back")
    assert shown(app) == pytest.approx([0.25] * 4)

    for wrong in ("4", "4 x", "4 0", "1 2 3"):
        app.type(page.weights, wrong)
        app.settle()
        assert "positive weight" in page.canvas.message()
    for weights in ("4,2", "4, 2", "8/2; 2,0", "4 2"):
        app.type(page.weights, weights)
        assert app.figure.subtitle.startswith("Z = 10.")
        assert shown(app) == pytest.approx([0.2, 0.2, 0.2, 0.4])

    app.session.save(tmp_path / "bench.lmxp")
    app.settle()
    app.press("Star")
    assert len(shown(app)) == 5
    app.session.open_project(tmp_path / "bench.lmxp")
    assert app.figure.subtitle.startswith("Z = 10.")
