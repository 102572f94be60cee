from tests.helpers import SAM, corpus_of


def test_a_page_offers_its_views_and_remembers_the_last(app):
    app.use(corpus_of(SAM), "mle")
    tabs = app.window.tabs
    app.go("markov/graph")
    app.select(tabs.views, "Random walk")
    assert app.page.name == "markov/walk" and tabs.segments.currentIndex() == 0
    tabs.turn(1)
    assert app.page.name == "markov/long-run" and not tabs.views.isVisible()
    tabs.turn(-1)
    assert app.page.name == "markov/walk" and tabs.views.currentText() == "Random walk"
