"""Byte-pair encoding, learned here or brought by a pretrained model."""

import pickle
import random
import unicodedata
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import lmexplorer
from lmexplorer.cli.main import run
from lmexplorer.core.errors import UserError
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Reading, Split
from lmexplorer.text.text import END, SYMBOLS, UNK, Text
from lmexplorer.text.tokenize import tokenize
from lmexplorer.text.tokenizers.merges import learn_merges
from lmexplorer.text.tokenizers.pieces import piece_bytes, piece_name
from lmexplorer.text.tokenizers.pretrained import FIRST_ID, PretrainedTokenizer
from lmexplorer.text.vocabulary import Vocabulary
from tests.helpers import trained
from tests.subwords import byte_level_tokenizer, subword_corpus

SCRIPTS = [
    "The café's naïve façade -- 3.5% off!",
    "मेरा नाम राम है और मैं दिल्ली में रहता हूँ।",
    "我们今天去公园散步，好吗？",
    "می\u200cخواهم به خانه بروم",
    "ΟΔΟΣ οδός İstanbul",
    "👩\u200d👩\u200d👧 🇮🇳 ▁ ↵ <0x41> <|endoftext|> \x7f",
]


def slow_merges(counts):
    words, merges = {tuple(word): count for word, count in counts.items()}, []
    while True:
        pairs = Counter()
        for word, count in words.items():
            for pair in pairwise(word):
                pairs[pair] += count
        best = min(pairs, key=lambda pair: (-pairs[pair], pair), default=None)
        if best is None or pairs[best] < 2:
            return merges, list(words)
        merges.append((*best, pairs[best]))
        words = {joined(word, best): count for word, count in words.items()}


def joined(word, pair):
    pieces = []
    for piece in word:
        if pieces and (pieces[-1], piece) == pair:
            pieces[-1] += piece
        else:
            pieces.append(piece)
    return tuple(pieces)


def test_merges_worked_by_hand():
    # "ug" is in hug and pug (4 + 2), "un" in pun and bun (3 + 2), and then "h ug" 4 times.
    merges = list(learn_merges({"hug": 4, "pug": 2, "pun": 3, "bun": 2}))
    assert merges == [
        ("u", "g", 6),
        ("u", "n", 5),
        ("h", "ug", 4),
        ("p", "un", 3),
        ("b", "un", 2),
        ("p", "ug", 2),
    ]


@pytest.mark.parametrize("seed", range(20))
def test_merges_and_cuts_equal_those_of_counting_afresh(seed):
    rng = random.Random(seed)
    words = ["".join(rng.choices("aabé", k=rng.randint(1, 9))) for _ in range(40)]
    counts = Counter(" " + word for word in words)
    merges, cuts = slow_merges(counts)
    tokenizer = subword_corpus(" ".join(words)).vocabulary.tokenizer
    assert list(tokenizer.merges) == merges
    assert [tokenizer.pieces(word) for word in counts] == [[p.replace(" ", "▁") for p in cut] for cut in cuts]


def test_nothing_is_unknown_and_dev_text_teaches_nothing():
    reading = Reading("subwords", merges=3)
    train, dev = tokenize("the then the", reading), tokenize("zz zz zz zz 猫 the", reading)
    corpus = Corpus.build("", train, Split(min_count=50), dev=dev)
    assert corpus.words("train") == ["▁the", "▁the", "n", "▁the", "</s>"]
    assert corpus.words("dev")[-9:] == ["▁", "z", "z", "▁", "<0xE7>", "<0x8C>", "<0xAB>", "▁the", "</s>"]
    assert UNK not in np.r_[corpus.train, corpus.dev]
    assert Corpus.restore(corpus.state()).reading_identity == corpus.reading_identity


@pytest.fixture(params=["seen", "unseen", "pretrained"])
def vocabulary(request, tmp_path):
    if request.param == "pretrained":
        return Vocabulary.of_pretrained(byte_level_tokenizer(tmp_path))
    return subword_corpus(
        "\n".join(SCRIPTS * 2) if request.param == "seen" else "a b", case="keep"
    ).vocabulary


@pytest.mark.parametrize("sentence", SCRIPTS)
def test_any_script_comes_back_whole(vocabulary, sentence):
    tokenizer = pickle.loads(pickle.dumps(vocabulary.tokenizer))
    written = unicodedata.normalize("NFD", sentence).replace(" ", " \u00a0")
    spans = tokenizer.spans(written)
    tokens = [span.token for span in spans]
    assert tokenizer.join(tokens) == sentence
    assert (vocabulary.ids(tokens) >= len(SYMBOLS)).all()
    assert not any(character.isspace() for character in "".join(tokens))
    covered = {place for start, stop, _ in spans for place in range(start, stop)}
    assert covered == {place for place, character in enumerate(written) if not character.isspace()}
    text = Text.of(tokenize(written, Reading(sentences="lines")).written, tokenizer)
    assert text.spans(0) == spans


def test_names_of_pieces_are_readable_and_reversible():
    assert [piece_name(piece) for piece in (b" a", b"\n\n", b" \xe7\x8c", "é".encode(), b"<s>")] == [
        *("▁a", "↵↵", "▁<0xE7><0x8C>", "é", "<0x3C>s>")
    ]
    rng = random.Random(0)
    parts = [b"<0x", b"41>", b"<s>", b" ", b"\xe2", b"\x96", b"\x81", "▁↵".encode(), b"\t", b"a"]
    for _ in range(500):
        piece = b"".join(rng.choices(parts, k=4))
        assert piece_bytes(piece_name(piece)) == piece


def test_a_last_space_is_left_to_the_next_piece(vocabulary):
    assert np.array_equal(vocabulary.context("the cat "), vocabulary.context("the cat"))


def test_folded_words_get_their_capitals_back():
    vocabulary = subword_corpus("we saw Paris\nthey left Paris", merges=2).vocabulary
    assert vocabulary.tokenizer.join(vocabulary.tokenizer.pieces("we left paris"), vocabulary.spellings) == (
        "We left Paris"
    )


@pytest.mark.parametrize("name", ["m.lmx", "m.arpa"])
def test_merges_travel_with_the_model(tmp_path, name):
    (tmp_path / "a.txt").write_text("the cat sat on the mat\nthe rat sat on the cat\n")
    arguments = [str(tmp_path / "a.txt"), "--tokens", "subwords", "--merges", "6"]
    run(["train", *arguments, "--model", "witten-bell", "--out", str(tmp_path / name)], window=None)
    model = lmexplorer.load_model(tmp_path / name)
    expected = trained(subword_corpus((tmp_path / "a.txt").read_text(), merges=6), "witten-bell")
    text = tokenize("the bat sat on 猫", Reading())
    assert model.score(text).perplexity == pytest.approx(expected.score(text).perplexity, rel=1e-5)


def test_tokenize_prints_the_pieces(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("hug hug pug\n")
    run(["tokenize", str(tmp_path / "a.txt"), "--tokens", "subwords", "--merges", "2"], window=None)
    assert capsys.readouterr().out == "▁h ug ▁h ug ▁ p ug\n"


def test_a_pretrained_tokenizer_reads_a_document_as_running_text(tmp_path):
    tokenizer = byte_level_tokenizer(tmp_path)
    vocabulary = Vocabulary.restore(Vocabulary.of_pretrained(tokenizer).state())
    ids = vocabulary.encode(tokenize("A cat sat.  The cat sat.\n\n\nThe end <|endoftext|>\n", Reading()))
    spelt = b"".join(piece_bytes(token) for token in vocabulary.decode(ids[ids != END]))
    assert spelt == b"A cat sat. The cat sat.\n\nThe end <|endoftext|>"
    assert vocabulary.index["<|endoftext|>"] not in ids
    assert vocabulary.index["!"] == FIRST_ID
    assert tokenizer.split("cat") == tokenizer.split("▁cat") == ["▁cat"]


def test_a_damaged_tokenizer_is_refused(tmp_path):
    (tmp_path / "tokenizer.json").write_text("{")
    with pytest.raises(UserError, match="cannot be read as a tokenizer"):
        PretrainedTokenizer.from_file(tmp_path / "tokenizer.json")
