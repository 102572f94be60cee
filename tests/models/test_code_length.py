"""Bits per character is the length of a true code for the text as it was written."""

import itertools
import math
from collections import defaultdict

import numpy as np
import pytest

from lmexplorer.models.code_length.adaptive import adapted
from lmexplorer.models.code_length.spelling import Speller
from tests.helpers import corpus_of, trained

TRAINING = 'A cat sat. "A cat," a man said.\nThe man sat on a mat... Then Ann sat.\nIt is Ann\'s cat.'
ALPHABETS = ['aA ."”', "a. …\xad▁", "iIİ \u200b\x01", "σςΣ'’é"]


@pytest.mark.parametrize("alphabet", ALPHABETS)
@pytest.mark.parametrize("tokens", ["words", "characters", "spaces", "subwords"])
@pytest.mark.parametrize("end", [True, False])
def test_krafts_inequality_holds_for_all_short_texts(alphabet, tokens, end):
    model = trained(corpus_of(TRAINING, tokens=tokens, end=end), "witten-bell", order=2)
    strings = ("".join(each) for n in range(1, 5) for each in itertools.product(alphabet, repeat=n))
    scored = model.score(sorted({" ".join(string.split()) for string in strings})).detail
    written, codes, sentences = scored.part.written, scored.sentence_codes, scored.part.text.sentences()
    assert np.isfinite(codes.total).all()

    by_length, by_tokens, texts = defaultdict(float), defaultdict(float), set()
    for a, b in itertools.pairwise([*written.document_starts, len(written)]):
        text = tuple(written[n] for n in range(a, b))
        if text and text not in texts:
            texts.add(text)
            by_length[codes.characters[a:b].sum()] += 2 ** -codes.total[a:b].sum()
            # The sharper check: all the ways to write the same tokens share one unit of probability.
            key = tuple(map(tuple, sentences[a:b]))
            by_tokens[key] += 2 ** -(codes.capitals + codes.spaces)[a:b].sum()
    assert len(texts) > 500
    assert max(by_length.values()) <= 1
    assert (0.5 if end else 0) < max(by_tokens.values()) <= 1


def test_the_speller_is_a_distribution_that_is_open_to_any_character():
    speller = Speller.learn(["ab", "abb", "ba", "a"])
    words = ["".join(each) for n in range(11) for each in itertools.product("ab", repeat=n)]
    assert 0.6 < np.exp2(-speller.bits(words)).sum() <= 1
    like, unlike, foreign = speller.bits(["abb", "bbb", "a\U0010ffff字"])
    assert like < unlike < foreign < 100


def test_a_speller_without_words_goes_by_length():
    assert Speller().bits(["", "ab"]) == pytest.approx([4, 8 + 8 + 4])


def test_adapted_probabilities_are_the_worked_fractions():
    outcomes, contexts = np.array([1, 1, 0, 1, 0]), np.array([0, 0, 0, 1, 0])
    p = adapted(np.full(5, 0.5), outcomes, [contexts], weight=1)
    assert p == pytest.approx([1 / 2, 3 / 4, 1 / 6, 1 / 2, 3 / 8])


def code(text, **options):
    return (
        trained(corpus_of(TRAINING, **{"tokens": "words"} | options), "witten-bell").score(text).code_length
    )


def test_ordinary_capitals_and_spaces_cost_little():
    usual = code("The man said, “Ann’s cat sat on a mat.” Then a man sat. " * 20)
    assert (usual.capitals + usual.spaces) / usual.characters < 0.03


def test_each_oddity_is_charged_to_its_part():
    usual = code("The cat sat, Ann said.")
    capitals, spaces = code("the CaT sat, ann said."), code("The cat sat ,Ann said .")
    assert usual.tokens == capitals.tokens == spaces.tokens
    assert capitals.capitals > usual.capitals + 15 and capitals.spaces == usual.spaces
    assert spaces.spaces > usual.spaces + 10 and spaces.capitals == usual.capitals
    assert code("The c\xadat sat, Ann said.").spaces > usual.spaces + 15


def test_sentence_ends_are_paid_for_if_the_model_does_not_predict_them():
    text = "A cat\nsat on\na mat"
    assert code(text, end=False).spaces > code(text).spaces + 8


def test_characters_are_counted_with_accents_composed_and_runs_of_space_as_one():
    assert code("cafe\u0301 \t\xa0 cat") == code("café cat")
    assert code("café cat").characters == len("café cat\n")


def test_unk_is_cheap_to_spell_only_where_training_had_it_written_out():
    def spelling(training):
        return trained(corpus_of(training), "witten-bell").score("a <unk>").code_length.spelling

    assert spelling("a <unk> b <unk>\n" * 20) < 0.1
    assert spelling("a b\n" * 20) > 9


def test_a_very_long_oddity_has_a_finite_cost():
    assert math.isfinite(code("a" + "\xad" * 500 + "b").total)
