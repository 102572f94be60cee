import lmexplorer
from tests.books import book


def test_one_button_gives_the_models_of_two_corpora_one_vocabulary(app):
    small = lmexplorer.corpus_from(book("doyle", "doyleish")[:1500], dev=0.2)
    large = lmexplorer.corpus_from(book("austen", "austenish", "ball"), dev=0.2)
    app.use(small, "witten-bell")
    app.session.corpora.add(large)
    project, shelf = app.session.project, app.session.shelf
    original, other = project.entries[0], shelf.add("witten-bell", origin=project.corpora[1])
    for entry in project.entries:
        shelf.tick(entry, entry in (original, other))
    page = app.go("perplexity/compare")
    before = original.model, other.model
    assert not before[0].vocabulary.comparable(before[1].vocabulary)

    app.press("Share a vocabulary")
    app.settle()
    ticked = [entry for entry in project.entries if entry.ticked]
    assert {entry.origin for entry in ticked} == {original.origin, other.origin}
    assert [entry.model.vocabulary.size for entry in ticked] == [max(m.vocabulary.size for m in before)] * 2
    assert (original.model, other.model) == before
    assert not page.sharing.isVisible() and "share a vocabulary" not in app.figure.subtitle
