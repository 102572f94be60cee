import pytest
from hypothesis import given
from hypothesis import strategies as st

from lmexplorer.manual.entries import searchable_sections
from lmexplorer.manual.pages import files
from lmexplorer.manual.search import Searchable, SearchIndex

INDEX = SearchIndex(item for file in files() for item in searchable_sections(file))
FIRST = {
    "Page: Score": [
        "surprisal",
        "suprisal",
        "sentence probability",
        "probability of a sentence",
        "chain rule",
    ],
    "Page: Tables": ["add-one", "add one", "Laplace", "textbook counts"],
    "Page: All strings": ["end symbol", "why do we need an end symbol", "end symbl"],
    "Page: Compare": ["perplexty", "log probability", "test files", "characters or subwords"],
    "Page: Classifying": ["authorship", "tell two authors apart", "error against length", "naive Bayes"],
    "Page: Keywords": ["what distinguishes them", "keyness"],
    "Page: N-best lists": ["word error rate", "WER", "rescore n-best"],
    "Page: Merges": ["BPE", "byte pair"],
    "Page: Texts and tables": ["spreadsheet of stimuli", "reading times"],
    "Page: Conditions": ["compare conditions"],
    "Page: Concordance": ["KWIC", "concordan"],
    "Page: N-grams": ["ngram", "frequency list"],
    "Page: Methods": ["smoothi"],
    "Term: Perplexity": ["what is perplexity?", "define perplexity"],
    "Term: Kneser-Ney": ["knesser ney"],
    "Term: End symbol": ["</s>", "EOS"],
    "Term: Unknown word": ["<unk>", "OOV"],
    "Term: L2 prior": ["regularization"],
    "Term: Pretrained model": ["gpt2", "GPT-2"],
    "Add a model: LSTM": ["how do I train an LSTM"],
    "Manual: Python": ["notebook", "Jupyter"],
}


@pytest.mark.parametrize("wanted", FIRST)
def test_what_users_type_finds_its_place_first(wanted):
    found = {query: INDEX.find(query)[0] for query in FIRST[wanted]}
    assert {query: f"{item.kind}: {item.title}" for query, item in found.items()} == dict.fromkeys(
        found, wanted
    )


def test_a_title_beats_a_search_word_which_beats_the_text():
    index = SearchIndex(
        [
            Searchable(3, "", "Den", text="a fox"),
            Searchable(2, "", "Vixen", search_words=("fox",)),
            Searchable(1, "", "Foxes"),
            Searchable(0, "", "Café"),
        ]
    )
    assert [item.target for item in index.find("fox")] == [1, 2, 3]
    assert [item.target for item in index.find("CAFE")] == [0]
    assert index.find("zebra") == index.find("") == index.find("?") == []


@given(st.text())
def test_any_text_can_be_searched(query):
    assert len(INDEX.find(query, most=3)) <= 3
