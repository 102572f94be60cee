"""Several corpora, and models that read one in several ways, by clicks and keys."""

import gc
import weakref

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu

from lmexplorer.figures.spec import Panels
from lmexplorer.text.loading import Source
from lmexplorer.text.options import Reading
from lmexplorer.topics.named_model import NextToken, Probability
from tests.gui.driver import LEFT
from tests.helpers import corpus_of, random_text, trained

FARM = "".join(f"The red fox ran to the barn on day {n}.\n" for n in range(120))
SEA = "".join(f"The grey whale swam to the reef in year {n}.\n" for n in range(120))


def open_file(app, path, text):
    path.write_text(text)
    app.press("+ Open")
    app.type(app.dialog().chooser.paths, str(path))
    app.press("Open")
    app.settle()


@pytest.fixture
def two(app, tmp_path):
    """A model of the farm, and then the sea opened beside it."""
    open_file(app, tmp_path / "farm.txt", FARM)
    app.add_model("Witten-Bell")
    app.settle()
    assert not app.window.corpus.picker.isVisible()
    assert not any(card.corpus.isVisible() for card in app.window.shelf.cards.values())
    open_file(app, tmp_path / "sea.txt", SEA)
    app.type(app.window.context, "to the")
    return app.session.project.entries


def tick(app, entry):
    app.window.shelf.cards[entry].tick.click()
    app.settle()


def corpus_menu(app):
    QTest.mouseClick(app.window.corpus.more, LEFT)
    return QApplication.activePopupWidget()


def add_model(app, order, tokens=None, vocabulary=None):
    app.press("+ Add")
    dialog = app.dialog()
    app.select(dialog.kinds, "Witten-Bell")
    app.type(dialog.form.editors["order"].control, f"{order}\t")
    if tokens:
        app.select(dialog.text.tokens.editors["tokens"].control, tokens)
    if vocabulary:
        app.select(dialog.text.vocabulary, dialog.text.vocabulary.itemText(vocabulary))
    app.press("Train")
    app.settle()
    return app.session.project.entries[-1]


def test_a_second_text_shows_its_own_next_words_and_keeps_the_first(app, two):
    assert [entry.status for entry in two] == ["ready", "ready"]
    assert [app.window.shelf.cards[entry].corpus.text() for entry in two] == ["farm", "sea"]
    assert app.figure.y.categories[0] == "reef"
    assert [bars.label for bars in app.figure.series] == ["Witten-Bell trigram"]
    assert app.window.typing.named_models[0].model is two[1].model
    app.select(app.window.corpus.picker, "farm.txt")
    assert app.figure.y.categories[0] == "barn"


def test_models_of_two_corpora_stand_side_by_side_and_lead_to_their_own_lines(app, two):
    tick(app, two[0])
    assert [bars.label for bars in app.figure.series] == [
        "sea: Witten-Bell trigram",
        "farm: Witten-Bell trigram",
    ]
    assert "farm.txt" in app.figure.caption and "sea.txt" in app.figure.caption
    barn = two[0].model.vocabulary.index["barn"]
    app.click_key(
        lambda k: isinstance(k, Probability) and (k.named_model.model, k.word) == (two[0].model, barn)
    )
    ids = ",".join(map(str, two[0].model.vocabulary.ids(["to", "the", "barn"])))
    steps = app.window.why.steps
    link = next(
        part.split('"')[0] for part in steps.toHtml().split('href="')[1:] if ids in part.split('"')[0]
    )
    steps.anchorClicked.emit(link)
    app.settle()
    assert "red fox ran" in str(app.window.concordance.canvas.figure())

    app.go("next-word/generate")
    sea, farm = app.figure.figures
    assert "barn" in farm.tokens and "reef" in sea.tokens
    assert not farm.subtitle.startswith("0.0%") and "copied" in farm.subtitle
    app.select(app.window.corpus.picker, "farm.txt")
    assert all(entry.ticked for entry in two)  # the user's own choice stays


def test_a_corpus_is_renamed_removed_and_brought_back(app, two):
    app.choose(corpus_menu(app), "Rename")
    app.type(app.dialog().findChild(QLineEdit), "Ocean\n")
    assert app.window.shelf.cards[two[1]].corpus.text() == "Ocean"
    assert app.figure.caption.startswith("Ocean:")
    app.choose(corpus_menu(app), "Remove")
    assert app.figure.y.categories[0] == "barn" and not app.window.corpus.picker.isVisible()
    app.press("Undo remove")
    assert [each.name for each in app.session.project.corpora] == ["farm.txt", "Ocean"]
    assert [entry.status for entry in app.session.project.entries] == ["ready", "ready"]

    for _ in range(2):
        app.choose(corpus_menu(app), "Remove")
    app.settle()
    assert "Open a corpus" in app.page.canvas.message()
    app.press("Undo remove")
    assert app.figure


def test_one_command_compares_characters_subwords_and_words(app, two):
    before = len(two)
    for _ in range(2):
        app.choose("Models", "Compare characters")
        app.settle()
    ticked = [entry for entry in two if entry.ticked]
    assert ticked == two[before:] and {entry.origin.name for entry in ticked} == {"sea.txt"}
    assert [entry.corpus.text.reading.tokens for entry in ticked] == ["characters", "subwords", "words"]
    assert app.page.name == "perplexity/compare" and len(app.figure) == 3


def test_one_click_trains_the_same_models_on_another_corpus_or_a_share(app, two):
    add_model(app, 4, tokens="characters")
    app.select(app.window.corpus.picker, "farm.txt")
    app.press("Train the same models here")
    app.settle()
    assert (two[-1].label, two[-1].origin.name) == ("Witten-Bell 4-gram, characters", "farm.txt")
    assert not app.window.shelf.same.isVisible()

    tick(app, two[-1])
    app.choose(corpus_menu(app).findChild(QMenu), "A quarter")
    app.settle()
    whole, quarter = two[0], two[-1]
    assert quarter.label == "Witten-Bell trigram, 25% of the text"
    assert len(quarter.corpus.train) == pytest.approx(len(whole.corpus.train) / 4, rel=0.15)
    assert quarter.model.vocabulary is whole.model.vocabulary and quarter.dev.tokens == whole.dev.tokens


def test_words_and_characters_of_one_text_never_share_a_scale(app):
    app.use(corpus_of(random_text(0, sentences=300), dev=0.1), "witten-bell", context="w1")
    words, characters = app.session.project.entries[0], add_model(app, 5, tokens="characters")
    assert list(characters.corpus.parts["dev"].written) == list(words.corpus.parts["dev"].written)
    for entry in (words, characters):
        bits = entry.model.score(app.session.corpus.dev).bits_per_character
        assert app.window.shelf.cards[entry].status.text().startswith(f"Dev {bits:.3f} bits per character")

    assert isinstance(app.figure, Panels)
    by_word, by_character = app.figure.figures
    assert "next word" in by_word.title and "next character" in by_character.title
    letter = next(each for each in by_character.y.categories if each.isalnum())
    app.click_key(lambda key: key == NextToken(letter), app.page.canvas.canvas().views[1])
    assert app.page.context == f"w1{letter}"

    for page in ("smoothing/models", "perplexity/sweep"):
        readings = app.go(page).readings
        assert "words, case" in app.figure.caption
        app.select(readings, readings.itemText(1))
        assert "characters, case" in app.figure.caption and "words, case" not in app.figure.caption
    app.press("Keep the best")
    app.settle()
    assert app.session.project.entries[-1].model.vocabulary is characters.model.vocabulary


def test_a_shared_vocabulary_survives_saving(app, two, tmp_path):
    shared = add_model(app, 2, vocabulary=1)
    add_model(app, 4, tokens="characters")
    assert shared.label == "Witten-Bell bigram, shared vocabulary"
    assert shared.model.vocabulary is two[0].model.vocabulary and shared.origin.name == "sea.txt"
    before = [(e.label, e.origin.name, e.dev.perplexity, e.corpus.describe()) for e in two]
    app.session.save(tmp_path / "work.lmxp")
    app.settle()
    assert (tmp_path / "work.lmxp").read_bytes().count(b"swam to the reef in year 77.") == 1
    app.session.open(tmp_path / "work.lmxp")
    app.settle()
    entries = app.session.project.entries
    assert [(e.label, e.origin.name, e.dev.perplexity, e.corpus.describe()) for e in entries] == before
    assert entries[2].model.vocabulary is entries[0].model.vocabulary
    assert app.session.corpus.name == "sea.txt"


def test_a_corpus_is_read_and_divided_anew_after_its_file_has_gone(app, two, tmp_path):
    (tmp_path / "sea.txt").unlink()
    app.press("Change…")
    dialog = app.dialog()
    app.select(dialog.tokens.editors["case"].control, "keep")
    app.type(dialog.split.editors["dev"].control, "0.3\t")
    app.press("Open")
    app.settle()
    corpus = app.session.corpus
    assert "The" in corpus.vocabulary.index and len(corpus.parts["dev"]) == pytest.approx(36, abs=3)
    assert [entry.status for entry in two] == ["ready", "stale"]
    assert len(app.session.project.corpora) == 2


def test_results_belong_to_a_text_and_not_to_its_name(app, tmp_path):
    text = random_text(0, sentences=150)
    open_file(app, tmp_path / "book.txt", text)
    app.go("smoothing/size")
    app.check_picture()
    shuffled = "\n".join(" ".join(reversed(line.split())) for line in text.splitlines())
    (tmp_path / "other").mkdir()
    open_file(app, tmp_path / "other" / "book.txt", shuffled)
    assert app.page.canvas.figure() is None
    app.select(app.window.corpus.picker, "book.txt")
    assert app.figure


def test_an_imported_model_reads_text_its_own_way_and_claims_no_copying(app, tmp_path):
    model = trained(corpus_of("the red fox ran to the barn on day 1 .\nthe hen ran .\n"), "witten-bell")
    model.save(tmp_path / "words.lmx")
    for reading in (Reading(case="keep"), Reading(tokens="characters")):
        app.session.open_corpus(Source(pasted=FARM.replace("red", "Red")), reading)
        app.settle()
        app.session.open(tmp_path / "words.lmx")
        app.settle()
        expected = model.score(list(app.session.corpus.parts["dev"].written)).perplexity
        assert app.session.project.entries[-1].dev.perplexity == pytest.approx(expected)
    add_model(app, 3)
    assert ["character" in panel.title for panel in app.figure.figures] == [False, True]
    assert all(len(token) == 1 or token[0] == "<" for token in app.figure.figures[1].y.categories)
    app.go("next-word/generate")
    assert ["copied" in panel.subtitle for panel in app.figure.figures] == [False, False, True]


def test_the_labs_say_that_they_do_not_use_the_corpus(app, two):
    app.go("labs/entropy")
    assert "data of its own" in app.window.corpus.facts.text()
    app.go("next-word")
    assert "tokens" in app.window.corpus.facts.text()


def test_removed_corpora_are_let_go_after_ten_more_removals(app):
    app.use(corpus_of(FARM))
    corpora, shelf = app.session.corpora, app.session.shelf
    gone = weakref.ref(corpora.add(corpus_of(SEA)))
    corpora.remove(gone())
    for _ in range(10):
        assert gone()
        shelf.remove(shelf.add("mle", train=False))
        gc.collect()
    assert gone() is None


def test_a_book_goes_by_its_title_unless_only_its_number_tells_it_apart(app, tmp_path):
    def short_names():
        return [app.session.project.short_name(each) for each in app.session.project.corpora]

    open_file(app, tmp_path / "pg7-the-farm-and-the-fox.latin1.txt", FARM)
    assert short_names() == ["the-farm-and-the-fox"]
    open_file(app, tmp_path / "pg8-the-farm-and-the-fox.txt", SEA)
    assert short_names() == ["pg7-the-farm-and-the-fox", "pg8-the-farm-and-the-fox"]
