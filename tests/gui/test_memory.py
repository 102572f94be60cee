import gc
import weakref

from PySide6.QtWidgets import QApplication

from lmexplorer.gui.canvas.view import FigureView
from lmexplorer.gui.views.tabs import TABS, views_of
from tests.helpers import corpus_of, random_text

UNDONE = 10
WITH_MODELS = [tab for tab in TABS if tab != "labs"]


def visit_pages(app, *tabs):
    """How many figures each page has in sight."""
    shown = {}
    for view in (view for tab in tabs for view in views_of(tab)):
        page = app.go(view.name)
        if view.name == "sentences/score":
            app.type(page.editor, "a b")
            app.settle()
        shown[view.name] = sum(
            bool(each.figure()) for each in page.findChildren(FigureView) if each.isVisible()
        )
    return shown


def fill(app):
    small = ("transformer", {"preset": "quick", "epochs": 1})
    app.use(corpus_of(random_text(0), dev=0.1, test=0.1), "kneser-ney", "witten-bell", "maxent", small)
    app.session.shelf.add("mixture", members=app.session.project.entries[:2])
    app.settle()


def alive(app, references):
    app.settle()
    gc.collect()
    return [each() for each in references if each() is not None]


def remove_others(app, count):
    for _ in range(count):
        app.session.shelf.remove(app.session.shelf.add("mle", train=False))


def test_a_corpus_and_its_models_are_let_go_once_their_removal_cannot_be_undone(app):
    fill(app)
    shown = visit_pages(app, *WITH_MODELS)
    app.go("next-word/distribution")
    app.click_key(lambda key: hasattr(key, "working"))
    references = [weakref.ref(each) for each in app.session.holdings()]
    app.session.corpora.remove(app.session.project.current)
    remove_others(app, UNDONE - 1)
    assert len(alive(app, references)) == len(references) >= 6
    remove_others(app, 1)
    assert alive(app, references) == []
    fill(app)
    assert visit_pages(app, *WITH_MODELS) == shown


def test_a_model_that_is_trained_again_lets_the_old_one_go(app):
    app.use(corpus_of(random_text(0), dev=0.1, test=0.1), "kneser-ney")
    shown, entry = visit_pages(app, "markov"), app.session.project.entries[0]
    old = weakref.ref(entry.model)
    app.session.shelf.edit(entry, entry.name, entry.settings.replace(order=2))
    assert alive(app, [old]) == []
    assert visit_pages(app, "markov") == shown


def test_the_dialog_for_a_text_to_score_leaves_no_widget_behind(app):
    app.use(corpus_of(random_text(0), dev=0.1), "mle")
    page = app.go("perplexity/compare")
    gc.collect()
    before = set(QApplication.topLevelWidgets())
    page.add_text()
    dialog = app.dialog()
    assert not dialog.split.isVisible() and not dialog.chooser.dev.isVisible()
    dialog.reject()
    app.settle()
    assert set(QApplication.topLevelWidgets()) <= before
