import pytest

import lmexplorer as lm
from lmexplorer.figures.report.contents import AnsweredQuestion
from lmexplorer.figures.spec import Column, Table


@pytest.fixture
def work(tmp_path):
    project = lm.new_project(lm.corpus_from(["I am Sam", "Sam I am"]))
    tables = [Table([Column("n", [1])], title=title) for title in ("One", "Two")]
    project.report.add(*tables, AnsweredQuestion("How many?", "3", True))
    project.save(tmp_path / "work.lmxp")
    return tmp_path / "work.lmxp"


def test_edits_are_written_out_and_kept_only_when_asked(cli, work, tmp_path):
    edits = ["--title", "Lab", "--author", "Zoë", "--heading", "Start", "--paragraph", "Some words."]
    edits += ["--rename", 2, "Second", "--remove", 1, "--order", "4,5"]
    before = work.read_bytes()
    assert cli("report", work, *edits, "--out", "r.md").status == 0 and work.read_bytes() == before
    page = (tmp_path / "r.md").read_text("utf-8")
    assert page.startswith("# Lab\n\nZoë\n\n## Start\n\nSome words.\n\n**Table 1. Second**")
    assert "add --save" in cli("report", work, *edits).err

    cli("report", work, *edits, "--save")
    assert cli("report", work).out.splitlines() == [
        "Lab",
        "Zoë",
        "  1  Heading: Start",
        "  2  Text: Some words.",
        "  3  Table 1. Second",
        "  4  Question 1. How many?",
    ]
    assert lm.load_project(work).report.items[-1] == AnsweredQuestion("How many?", "3", True)


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        (["--remove", 0], "no item “0”"),
        (["--order", "1,x"], "no item “x”"),
        (["--rename", 3, "a"], "Only a figure"),
    ],
)
def test_a_wrong_number_is_refused(cli, work, options, problem):
    outcome = cli("report", work, *options, "--save")
    assert outcome.status == 1 and problem in outcome.err and len(lm.load_project(work).report.items) == 3
