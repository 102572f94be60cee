"""The contract admits a tokenizer that learns, and whose tokens are pieces of words."""

import re
from collections import Counter

import numpy as np
import pytest

from lmexplorer.models.registry import load_model
from lmexplorer.text import tokenizers
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Reading, Split
from lmexplorer.text.text import UNK
from lmexplorer.text.tokenize import tokenize
from lmexplorer.text.tokenizers.kenlm import KenlmTokenizer
from lmexplorer.text.tokenizers.pattern import PatternTokenizer
from tests.helpers import corpus_of, trained


class OneMerge(PatternTokenizer):
    """Letters, and the commonest pair of them."""

    name = "characters"
    whole_words = False
    learns = True

    def __init__(self, reading, pair="--"):
        super().__init__(reading)
        self.pair = pair

    def pattern(self):
        return re.compile(rf"\n|{self.pair}|\S")

    def learn(self, training, monitor):
        pairs = Counter(re.findall(r"(?=(\w\w))", " ".join(training)))
        return OneMerge(self.reading, pairs.most_common(1)[0][0])

    def all_tokens(self):
        return [*"abcdxy", self.pair]

    def state(self):
        return {"pair": self.pair}

    @classmethod
    def restore(cls, reading, state):
        return cls(reading, state["pair"])


@pytest.fixture
def one_merge(monkeypatch):
    monkeypatch.setitem(tokenizers.KINDS, "characters", f"{__name__}:OneMerge")


@pytest.mark.usefixtures("one_merge")
def test_a_tokenizer_learns_from_training_only_and_travels_with_the_model(tmp_path):
    train, dev = (tokenize(string, Reading()) for string in ("abc abd", "xy xy xy ab"))
    words = Corpus.build("", train, Split(min_count=5), dev=dev)
    corpus = words.read_as(Reading("characters"))
    assert corpus.words("dev") == [*"xyxyxy", "ab", "</s>"]
    assert UNK not in np.r_[corpus.train, corpus.dev]
    trained(corpus, "witten-bell", order=2).save(tmp_path / "m.lmx")
    vocabulary = load_model(tmp_path / "m.lmx").vocabulary
    assert vocabulary.decode(vocabulary.context("cab")) == ["c", "ab"]
    assert np.array_equal(vocabulary.encode(words.dev), corpus.dev)
    assert Corpus.restore(corpus.state()).reading_identity == corpus.reading_identity


def test_only_an_arpa_file_has_words_with_a_no_break_space():
    part = corpus_of("10\xa0000 猫\u3000狗").parts["train"]
    assert part.text.sentences() == [["10", "000", "猫", "狗"]]
    assert part.read_as(KenlmTokenizer(Reading("spaces"))).text.sentences() == [["10\xa0000", "猫\u3000狗"]]
