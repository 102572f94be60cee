from lmexplorer.topics.named_model import Probability
from tests.helpers import SAM, corpus_of


def test_why_does_not_follow_the_user_to_another_page(app):
    app.use(corpus_of(SAM), "modified-kneser-ney", context="I am")
    app.go("next-word/distribution")
    app.click_key(lambda key: isinstance(key, Probability))
    assert "is the discount" in app.window.why.steps.toPlainText()
    app.go("corpus")
    assert app.window.why_dock.isHidden()
    assert app.window.why.written is None
