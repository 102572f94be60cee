"""A corpus keeps its text as written, and can be read in other ways."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lmexplorer.text.concordance import ngram_matches
from lmexplorer.text.corpus import PARTS, Corpus
from lmexplorer.text.options import Conventions, Reading, Split
from lmexplorer.text.splits import Part
from lmexplorer.text.text import Document
from lmexplorer.text.tokenize import tokenize, tokenize_documents
from lmexplorer.text.tokenizers import tokenizer_for
from tests.helpers import corpus_of, ids_of, random_text, trained
from tests.text.samples import MODES, PIECES, PROSE

mixed = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


def prose(reading=None, split=None, string=PROSE, name="prose"):
    return Corpus.build(name, tokenize(string, reading or Reading()), split or Split(dev=0.2, test=0.2))


def test_a_concordance_quotes_exactly():
    corpus = prose(string="“Run,  my dear,” cried her Aunt, “and don’t stop.” She ran.", split=Split())
    (line,) = ngram_matches(corpus, corpus.vocabulary.context("my dear")).lines()
    assert line[:3] == ("“Run,", "my dear", ",” cried her Aunt, “and don’t stop.”")


def test_places_are_in_the_sentence_as_written():
    text = tokenize("猫。“Cafe\u0301’s shut…” So.", Reading())
    assert list(text.written) == ["猫。", "“Cafe\u0301’s shut…”", "So."]
    assert text.spans(1) == [(0, 1, '"'), (1, 8, "café's"), (9, 13, "shut"), (13, 14, "..."), (14, 15, '"')]


@given(st.lists(mixed, min_size=1, max_size=3), st.sampled_from(MODES), st.sampled_from(MODES))
def test_bulk_tokens_are_those_of_each_sentence_under_any_tokenizer(strings, first, second):
    text = tokenize_documents([Document("", string) for string in strings], Reading(first))
    tokenizer = tokenizer_for(Reading(second))
    again = Part.whole(text).read_as(tokenizer).text
    one_by_one = [[span.token for span in tokenizer.spans(sentence)] for sentence in text.written]
    assert again.sentences() == [
        ["<unk>" if t in ("<s>", "</s>") else t for t in each] for each in one_by_one
    ]


def test_characters_and_documents_of_a_part():
    documents = [Document("a", "Cafe\u0301 \t shut.  Go!"), Document("b", ""), Document("c", "猫。狗。\n")]
    whole = Part.whole(tokenize_documents(documents, Reading()))
    assert whole.written.characters().tolist() == [len("Café shut. "), len("Go! "), len("猫。"), len("狗。 ")]
    part = whole.only(np.array([False, True, False, True]))
    assert list(part.written) == ["Go!", "狗。"]
    assert (part.written.document_starts.tolist(), part.written.document_of(1)) == ([0, 1, 1], 2)


@pytest.mark.parametrize("reading", [Reading("characters"), Reading("spaces"), Reading(case="keep")])
def test_another_reading_has_the_same_sentences_and_split(reading):
    corpus = prose()
    other = corpus.read_as(reading)
    for name in PARTS:
        sentences = list(corpus.parts[name].written)
        assert list(other.parts[name].written) == sentences
        fresh = tokenize("\n".join(sentences), reading.replace(sentences="lines"))
        assert other.words(name) == [fresh.types[i] for i in fresh.tokens]
    assert other is corpus.read_as(reading)
    assert other.identity == corpus.identity
    assert other.reading_identity != corpus.reading_identity


def test_the_minimum_count_and_the_vocabulary_can_be_changed():
    corpus, letters = prose(), corpus_of("the end", "characters")
    assert corpus.read_as(Reading()) is corpus
    assert corpus.read_as(Reading(), 2).reading_identity == prose(split=Split(0.2, 0.2, 2)).reading_identity
    shared = corpus.with_vocabulary(letters.vocabulary)
    assert shared.vocabulary is letters.vocabulary
    assert shared.words("dev") == corpus.read_as(Reading("characters")).words("dev")
    assert Corpus.restore(shared.state()).describe() == shared.describe()


def test_identity_is_that_of_the_content():
    corpus = prose()
    for same in (prose(name="other"), Corpus.restore(corpus.state()), pickle.loads(pickle.dumps(corpus))):
        assert (same.identity, same.reading_identity) == (corpus.identity, corpus.reading_identity)
    for other in (corpus.rebuild(Split(0.2, 0.2, seed=1)), corpus.rebuild(None, Conventions(end=False))):
        assert other.identity == corpus.identity
        assert other.reading_identity != corpus.reading_identity
    assert prose(string=PROSE.replace("the", "eht", 1)).identity != corpus.identity


def test_any_vocabulary_can_encode_a_part_of_any_corpus():
    corpus, letters = pickle.loads(pickle.dumps(prose())), corpus_of(PROSE, "characters").vocabulary
    expected = letters.context("\n".join([*corpus.parts["dev"].written, ""]))
    assert np.array_equal(letters.encode(corpus.dev), expected)
    assert np.array_equal(corpus.vocabulary.encode(corpus.dev), corpus.dev)
    # What is worked out from the ids is no longer that text.
    assert type(corpus.dev[:3]) is type(corpus.dev + 1) is np.ndarray
    assert np.isscalar(corpus.dev.max())


def test_a_vocabulary_tells_neither_the_order_of_the_text_nor_held_out_words():
    train, dev = "We told Zoe that Max and Max met Ann.", "We told Secret that Zoe was ZOE, ZOE."
    corpus = Corpus.build("", tokenize(train, Reading()), Split(min_count=5), dev=tokenize(dev, Reading()))
    assert corpus.vocabulary.rare == ["max", ".", "and", "ann", "met", "that", "told", "we", "zoe"]
    corpus = prose(string="".join(f"We met Name{i} there.\n" for i in range(50)))
    names = [word for word in corpus.words("train") if word.startswith("name")]
    assert list(corpus.vocabulary.spellings) == sorted(names)


def test_everything_has_a_short_repr():
    corpus = corpus_of(random_text(0), dev=0.1)
    text = corpus.text
    for each in (corpus, corpus.vocabulary, text, text.written, text.tokenizer, corpus.parts["dev"]):
        assert len(repr(each)) < 200


def test_a_model_scores_a_part_of_another_corpus():
    model = trained(corpus_of(random_text(0)), "witten-bell", order=2)
    other = corpus_of(random_text(1), dev=0.2)
    assert model.score(other.dev) == model.score(ids_of(model, "\n".join(other.parts["dev"].written)))
