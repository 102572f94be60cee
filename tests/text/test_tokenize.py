import subprocess
import sys
import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lmexplorer.text import layout
from lmexplorer.text.chunks import Chunker
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Reading
from lmexplorer.text.sentences import documents
from lmexplorer.text.text import Document
from lmexplorer.text.tokenize import tokenize, tokenize_documents
from lmexplorer.text.tokenizers import chunk_tokens, pattern, tokenizer_for
from lmexplorer.text.typed import typed_spans
from lmexplorer.text.written import LINES, PARAGRAPHS, WRAPPED
from tests.helpers import corpus_of
from tests.text.samples import MODES, PARAGRAPH_LIST, PIECES, PROSE, SENTENCES

WORDS = tokenizer_for(Reading())
mixed = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


def lines(string, *args, **options):
    return [" ".join(sentence) for sentence in tokenize(string, Reading(*args, **options)).sentences()]


@pytest.mark.parametrize(
    ("string", "expected"),
    [
        ("किताब पढ़ो", ["किताब पढ़ो"]),
        ("আমি বাংলা লিখি", ["আমি বাংলা লিখি"]),
        ("我们喜欢猫。", ["我 们 喜 欢 猫 。"]),
        ("他说：“好！”我用iPhone。", ['他 说 ： " 好 ！ "', "我 用 iphone 。"]),
        ("किताब पढ़ो। ठीक है।", ["किताब पढ़ो ।", "ठीक है ।"]),
        ("می\u200cخواهم بروم؟ بله", ["می\u200cخواهم بروم ؟", "بله"]),
        ("It’s £3.50, or 1,000--really…", ["it's £ 3.50 , or 1,000 -- really ..."]),
        ("Mr. Smith met Dr. J. Watson. They left.", ["mr . smith met dr . j . watson .", "they left ."]),
        ("Call me. Anna is ill. Tom knows.", ["call me .", "anna is ill .", "tom knows ."]),
        ("In the U.S. today. In the U.S. The end.", ["in the u.s. today .", "in the u.s.", "the end ."]),
        ('"Oh!" said she. "Go." He went.', ['" oh ! " said she .', '" go . "', "he went ."]),
        ("the dog ran. the cat sat.", ["the dog ran .", "the cat sat ."]),
        ("hy\xadphen\xa0İzmir 👨‍👩‍👧", ["hyphen izmir 👨‍👩‍👧"]),
        (" \n\ufeff\n", []),
    ],
)
def test_words_and_sentences(string, expected):
    assert lines(string) == [unicodedata.normalize("NFC", line) for line in expected]


def test_options():
    assert lines("One. Two\nThree", case="keep", sentences="lines") == ["One . Two", "Three"]
    assert lines("我们 喜欢 猫\nIt’s A. B", "spaces") == ["我们 喜欢 猫", "It’s A. B"]
    assert lines(" Ab  e\u0301\t👍🏽 कि ", "characters") == ["a b ▁ é ▁ 👍🏽 ▁ कि"]
    assert WORDS.split("Go. Now ") == ["go", ".", "now"]


@pytest.mark.parametrize("mode", MODES)
def test_literal_symbols_are_not_padded_twice(mode):
    space = " ▁ " if mode == "characters" else " "
    assert lines("<s> a <unk> b </s>\n<s> c </s> <s> d </s>", mode) == [
        space.join(["a", "<unk>", "b"]),
        "c",
        "d",
    ]


@pytest.mark.parametrize("width", [40, 60, 72, 100])
@pytest.mark.parametrize("gap", ["\n\n", "\n    "])
def test_wrapping_changes_nothing(width, gap):
    wrapped = gap.join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPH_LIST)
    assert lines(wrapped) == lines(PROSE) == lines("\n".join(SENTENCES), sentences="lines")
    assert lines(wrapped.replace("\n", " \r\n\r\n")) == lines(PROSE)
    assert tokenize(wrapped, Reading()).written.layout == WRAPPED


def test_lines_that_are_not_wrapped_stay_apart():
    bare = [sentence.lower().rstrip(".?!").replace(".", "") for sentence in SENTENCES]
    assert len(lines("\n".join(bare))) == len(SENTENCES)
    verse = (
        "The river runs by the mill\nAnd turns the wheel all day.\nThe miller sleeps on the hill\nAll May."
    )
    assert len(lines(verse)) == 4
    assert len(lines("\n".join(SENTENCES * 3 + ["Dear me. What a day."]))) == 3 * len(SENTENCES) + 1
    assert [tokenize(s, Reading()).written.layout for s in ("\n".join(SENTENCES), PROSE)] == [
        LINES,
        PARAGRAPHS,
    ]


def test_wrapped_chinese_gains_no_spaces():
    prose = "我们喜欢猫，他们喜欢狗，大家都喜欢小鸟。" * 12
    assert lines("\n".join(textwrap.wrap(prose, 33)), "characters") == lines(prose, "characters")


def test_capitals_are_judged_in_mid_sentence():
    text = tokenize(
        'The cat saw Paris. The dog and I saw the cat. He said, "Stop". Then Paris slept.', Reading()
    )
    assert Corpus.build("", text).vocabulary.spellings == {"paris": "Paris", "i": "I"}


@given(st.lists(st.text("ab é\n", max_size=60) | st.text("a", min_size=14, max_size=18), max_size=6))
def test_chunks_are_numbered_as_a_dictionary_would(strings):
    chunker, index = Chunker(0), {}
    for string in strings:
        ids, _, line_ends = chunker.split(string.encode())
        assert ids.tolist() == [index.setdefault(chunk, len(index)) for chunk in string.split()]
        assert line_ends.tolist() == [len(string[:i].split()) for i, c in enumerate(string) if c == "\n"]
    assert chunker.distinct() == list(index)


def test_chunks_that_clash_in_the_cache_keep_their_own_ids():
    words = [f"word-{i % 3000}" for i in range(0, 70_000, 7)]
    chunker = Chunker(0)
    for _ in range(2):
        ids, _, _ = chunker.split(" ".join(words).encode())
        distinct = chunker.distinct()
        assert [distinct[i] for i in ids] == words


@settings(max_examples=300)
@given(mixed, st.sampled_from(MODES), st.sampled_from(["auto", "lines"]))
def test_typed_text_is_read_as_a_corpus_is(string, mode, sentences):
    string = string.replace("\n", " ") if sentences == "auto" else string
    reading = Reading(mode, sentences=sentences)
    text = tokenize(string, reading)
    assert [span.token for span in typed_spans(string + "\n", text.tokenizer)] == [
        text.types[i] for i in text.tokens
    ]


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), max_size=40))
def test_no_letter_is_lost(string):
    def letters(string):
        return [c for c in unicodedata.normalize("NFD", string) if c.isalnum() and c != "ʼ"]

    assert letters("".join(lines(string, case="keep"))) == letters(string)


@given(st.lists(mixed, min_size=1, max_size=4), st.sampled_from(MODES))
def test_documents_together_are_read_as_they_are_apart(strings, mode):
    text = tokenize_documents([Document("", string) for string in strings], Reading(mode))
    apart = [tokenize(string, Reading(mode)) for string in strings]
    assert [[text.types[i] for i in d] for d in text.documents()] == [
        [t.types[i] for i in t.tokens] for t in apart
    ]


@pytest.mark.parametrize("mode", MODES)
def test_the_size_of_blocks_changes_nothing(mode, monkeypatch):
    strings = (PROSE * 3, " ".join(SENTENCES) * 3, "我们喜欢猫。" * 200)
    expected = [lines(string, mode) for string in strings]
    monkeypatch.setattr(layout, "_BLOCK", 500)
    monkeypatch.setattr(documents, "_BATCH_CHARACTERS", 50)
    monkeypatch.setattr(pattern, "_BATCH_CHARACTERS", 50)
    monkeypatch.setattr(chunk_tokens, "_BATCH_CHUNKS", 7)
    assert [lines(string, mode) for string in strings] == expected


def test_tokenised_text_loads_no_tokeniser():
    code = (
        "import sys; from lmexplorer.text.loading import *;"
        "load_corpus(Source(pasted='a b'), Reading('spaces')).vocabulary.context('a');"
        "sys.exit(bool({'regex', 'sentencex', 'pooch', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_spans_point_into_the_raw_string():
    typed = "Cafe\u0301’s shut. Mr. "
    assert typed_spans(typed, WORDS) == [
        (0, 7, "café's"), (8, 12, "shut"), (12, 13, "."), (13, 13, "</s>"), (14, 16, "mr"), (16, 17, "."),
    ]  # fmt: skip
    assert [s.stop for s in typed_spans("One. Two!\nThree.", WORDS) if s.token == "</s>"] == [4, 9]
    assert "</s>" not in [span.token for span in typed_spans("Mr. \ud83d", WORDS)]


def test_a_context_is_an_open_sentence():
    words = corpus_of("one of the .", "words").vocabulary
    assert words.decode(words.context("<s> One of the")) == ["one", "of", "the"]
    assert words.decode(words.context("one\nowl ")) == ["one", "</s>", "<unk>"]
    letters = corpus_of("a b", "characters").vocabulary
    assert letters.decode(letters.context("a b ")) == ["a", "▁", "b", "▁"]


@pytest.mark.parametrize(
    "string",
    [
        'She said, "it\'s a well-known (and old) trick", and paid $5.',
        "He said 'no' to the dog's owner.",
        "The boys' toys were 'new' and the girls' bikes weren't; it was 'fine'.",
        'Fine." Then.',
        "我们喜欢猫。",
        "किताब पढ़ो।",
    ],
)
@pytest.mark.parametrize("mode", MODES)
def test_joining_gives_the_text_back(string, mode):
    tokenizer = tokenizer_for(Reading(mode, "keep"))
    assert tokenizer.join(tokenizer.split(string)) == unicodedata.normalize("NFC", string)


def test_joining_restores_capitals():
    tokens = ["<s>", '"', "we", "saw", "paris", ".", '"', "</s>", "yes"]
    assert WORDS.join(tokens, {"paris": "Paris"}) == '"We saw Paris."\nYes'
    assert [WORDS.space_between("Hello", token) for token in (",", "you")] == ["", " "]
