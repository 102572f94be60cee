import tomllib
from collections import Counter
from pathlib import Path

import pytest

import lmexplorer
from lmexplorer.cli.main import run
from lmexplorer.manual.glossary import GLOSSARY, definition, is_term, terms_in
from lmexplorer.manual.pages import CONTENTS, files, section_at, sections_of, split_sections
from lmexplorer.models.registry import MODELS

ROOT = Path(__file__).parents[2]
SECTIONS = [section for file in files() for section in sections_of(file)]
TERMS = [section for section in SECTIONS if is_term(section)]


def test_sections_with_their_comments_and_anchors():
    text = (
        "# Zipf's law\n<!-- view: corpus/overview#zipf -->\n<!-- search: rank, power\nlaw -->\n\n"
        "A [*law*](#why) of `counts`. It holds.\n\n```sh\n# not a heading\n```\n\n## Why?\n\nSo.\n\n## Why?\n"
    )
    first, second, third = split_sections("a.md", text)
    assert [each.anchor for each in (first, second, third)] == ["zipfs-law", "why", "why-1"]
    assert (first.view, first.search_words) == ("corpus/overview#zipf", ("rank", "power law"))
    assert (first.summary, first.links()) == ("A law of counts.", ["a.md#why"])
    assert "not a heading" in first.text and "<!--" not in first.text


def test_every_link_within_the_manual_finds_its_heading():
    links = [(each.address, link) for each in SECTIONS for link in each.links()]
    inner = [(place, link) for place, link in links if ".md" in link and "/" not in link]
    assert len(inner) > 300
    assert [(place, link) for place, link in inner if section_at(link) is None] == []


def test_the_contents_lead_to_every_page():
    linked = {link.partition("#")[0] for section in sections_of(CONTENTS) for link in section.links()}
    assert linked == set(files()) - {CONTENTS}


def test_each_term_is_defined_once_and_briefly():
    assert [title for title, count in Counter(term.title for term in TERMS).items() if count > 1] == []
    assert [term.title for term in TERMS if not 20 < len(definition(term)) < 400] == []
    score = terms_in(section_at("sentences.md#score"))
    assert {"Surprisal", "Chain rule"} <= {term.title for term in score}


def test_the_glossary_has_every_kind_of_model():
    assert sorted(each.model for each in sections_of(GLOSSARY) if each.model) == sorted(
        [*MODELS, "pretrained"]
    )


def test_the_wheel_is_told_to_hold_the_manual():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]
    wheel = build["targets"]["wheel"]
    assert "docs" in wheel["only-include"] and wheel["sources"]["docs"] == "lmexplorer/docs"


def test_looking_up_from_a_script_and_a_terminal(capsys):
    found = lmexplorer.look_up("Surprisal")
    assert found.title == "Surprisal" and "1/8 is 3" in str(found) and "Score" in found.see_also
    assert "](" not in found._repr_markdown_()
    with pytest.raises(lmexplorer.UserError, match="takes words"):
        lmexplorer.look_up(3)

    assert run(["help", "sentence", "probability"], window=pytest.fail) == 0
    assert capsys.readouterr().out.startswith("# Score\n")
    assert run(["help"], window=pytest.fail) == 0
    assert capsys.readouterr().out.startswith("# The command line\n")
    assert run(["help", "xyzzy"], window=pytest.fail) == 1
    assert "nothing on “xyzzy”" in capsys.readouterr().err
