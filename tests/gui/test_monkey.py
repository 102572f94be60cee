from tests.gui.monkey import Monkey
from tests.helpers import TOY, corpus_of, random_text


def test_random_clicks_and_keys_raise_nothing(app, tmp_path):
    (tmp_path / "toy.txt").write_text(TOY)
    app.use(corpus_of(random_text(0), dev=0.1, test=0.1), "modified-kneser-ney", "mle", "maxent")
    monkey = Monkey(app, tmp_path, seed=1)
    monkey.run(300)
    assert app.window.isVisible() and app.crashes == []
