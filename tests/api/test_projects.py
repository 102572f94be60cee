from pathlib import Path

import pytest

import lmexplorer as lm
from lmexplorer.core.monitor import SILENT
from lmexplorer.project.storage import saving

RELEASED = Path(__file__).parent.parent / "project/version-1/whole.lmxp"


def test_a_scripts_project_opens_whole(corpus, bigram, unigram, tmp_path):
    project = lm.new_project(corpus, {"Two": bigram, "One": unigram})
    project.add(lm.train(corpus, "mixture", sources=[bigram, unigram]))
    project.add(lm.train(lm.corpus_from("another text", tokens="characters"), "witten-bell"), "Other")
    project.report.add(lm.compare(project.shelf, corpus), lm.plot.next_word(bigram, "see"))
    project.save(tmp_path / "p.lmxp")
    again = lm.load_project(tmp_path / "p.lmxp")
    assert list(again.shelf) == list(project.shelf) and list(again.shelf)[:2] == ["Two", "One"]
    assert [m.score("see you").bits for m in again.models] == [
        m.score("see you").bits for m in project.models
    ]
    assert again.corpus.identity == corpus.identity
    assert again.report.items[0].rows == project.report.items[0].rows


def test_a_project_that_changed_since_it_was_read_is_not_replaced(corpus, bigram, tmp_path):
    lm.new_project(corpus).save(path := tmp_path / "p.lmxp")
    first, second = lm.load_project(path), lm.load_project(path)
    first.add(bigram)
    first.save()
    first.save()
    with pytest.raises(lm.UserError, match="changed elsewhere"):
        second.save()
    assert len(lm.load_project(path).models) == 1


def test_a_windows_project_gives_its_experiments_and_keeps_them(tmp_path):
    project = lm.load_project(RELEASED)
    shown = [repr(each) for each in project.experiments]
    assert any("sweep" in each for each in shown) and all(each.startswith("<") for each in shown)
    project.save(tmp_path / "p.lmxp")
    assert [repr(each) for each in lm.load_project(tmp_path / "p.lmxp").experiments] == shown


def test_a_report_numbers_its_figures_and_tables(corpus, bigram, tmp_path):
    lm.save_report([lm.plot.next_word(bigram, "see"), lm.compare(bigram, corpus)], tmp_path / "r.md")
    page = (tmp_path / "r.md").read_text("utf-8")
    assert "Figure 1" in page and "Table 1" in page
    assert (tmp_path / "r-figures/figure-1.png").is_file()


def test_a_model_with_tokens_or_words_of_its_own_keeps_its_corpus(corpus, tmp_path):
    letters = lm.train(corpus, "witten-bell", tokens="characters")
    lender = lm.train(lm.corpus_from("see you soon"), "witten-bell")
    borrower = lm.train(corpus, "witten-bell", vocabulary=lender)
    lm.new_project(corpus, [letters, borrower, lender]).save(tmp_path / "p.lmxp")
    entries = saving.load(tmp_path / "p.lmxp", SILENT).entries
    assert [entry.imported for entry in entries] == [False, False, True]
    assert entries[0].training_text.reading == {"tokens": "characters"}
    assert entries[0].model.score(entries[0].corpus.dev).bits == letters.score(corpus.dev).bits


def test_sizes_that_were_measured_without_scaling_say_so():
    subtitles = [getattr(each, "subtitle", "") for each in lm.load_project(RELEASED).experiments]
    assert any("were not scaled" in subtitle for subtitle in subtitles)
