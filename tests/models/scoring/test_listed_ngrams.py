"""An ARPA file keeps no record of its training text, but its n-grams tell."""

import pytest

import lmexplorer as lm
from lmexplorer.core.files import bundled

MESSAGES = bundled("corpora") / "messages.txt"


def through_arpa(corpus, path, order):
    lm.train(corpus, "kneser-ney", order=order).save(path)
    return lm.load_model(path)


@pytest.mark.parametrize(("tokens", "order"), [("words", 3), ("words", 5), ("characters", 6)])
def test_only_the_model_that_learned_the_dev_text_is_left_unranked(tmp_path, tokens, order):
    split = lm.load_corpus(MESSAGES, tokens=tokens, dev=0.2)
    models = {
        "Whole": through_arpa(lm.load_corpus(MESSAGES, tokens=tokens), tmp_path / "whole.arpa", order),
        "Fair": through_arpa(split, tmp_path / "fair.arpa", order),
    }
    said = lm.compare(models, split).subtitle
    assert "Whole was trained on" in said and "Fair was trained on" not in said


def test_such_a_model_cannot_be_mixed_on_the_dev_text_that_it_learned(tmp_path):
    whole = through_arpa(lm.load_corpus(MESSAGES), tmp_path / "whole.arpa", 3)
    with pytest.raises(lm.UserError, match="learned part of the dev text"):
        lm.train(lm.load_corpus(MESSAGES, dev=0.2), "mixture", sources=[whole], vocabulary=whole)
