import random

import numpy as np
import pytest

from lmexplorer.core import store
from lmexplorer.core.errors import UserError
from lmexplorer.text.loading import Source
from lmexplorer.text.text import END
from lmexplorer.topics.examples import example
from lmexplorer.topics.labs.transliteration.alignment import align
from lmexplorer.topics.labs.transliteration.lab import TransliterationSettings, train
from lmexplorer.topics.labs.transliteration.model import Transliterator, for_script
from lmexplorer.topics.labs.transliteration.pairs import WordPair, read_pairs

CIPHER = {"a": "", "b": "б", "d": "д", "o": "о", "x": "кс"}


def enciphered(count):
    draw = random.Random(0)
    words = {"".join(draw.choices(list(CIPHER), k=draw.randint(2, 6))) for _ in range(count)}
    return [WordPair(word, "".join(map(CIPHER.get, word))) for word in sorted(words) if word.strip("a")]


@pytest.mark.parametrize(("script", "word"), [("bengali", "কমল"), ("hindi", "कमल")])
def test_kamal_survives_saving(script, word, tmp_path):
    store.write(tmp_path / "m", "model", (model := for_script(script)).state())
    with store.opened(tmp_path / "m", "model") as record:
        assert Transliterator.restore(record).candidates("Kamal", 3) == model.candidates("kamal", 3)
    assert model.spellings("kamal")[0].links == (
        ("k", word[0]),
        ("a", ""),
        ("m", word[1]),
        ("a", ""),
        ("l", word[2]),
    )
    assert model.candidates("kamal7", 1)[0][0].endswith("7")
    assert model.candidates("", 1) == []


def test_alignment_finds_a_cipher():
    assert {link for links in align(enciphered(300)) for link in links} == set(CIPHER.items())


def test_spellings_have_the_ratios_of_the_ngram_model():
    pairs = [
        WordPair("ba", "ба"),
        WordPair("ba", "ба"),
        WordPair("ba", "бо"),
        WordPair("b", "б"),
        WordPair("a", "а"),
        WordPair("a", "о"),
    ]
    speller = Transliterator.fit(pairs, 2)
    model = speller.model
    joint = np.exp2(
        [model.log_probs(np.r_[model.vocabulary.ids(["b:б", a]), END]).sum() for a in ("a:а", "a:о")]
    )
    assert dict(speller.candidates("ba")) == pytest.approx(
        dict(zip(("ба", "бо"), np.log2(joint / joint.sum()), strict=True))
    )


def test_held_out_words_are_scored_unseen_and_then_learned(tmp_path):
    (path := tmp_path / "a.csv").write_text("\n".join(map(",".join, enciphered(300))), "utf-8")
    assert (
        train(Source.of(path), TransliterationSettings()).report.evaluation.scores["Pair 6-gram"][
            "Word error"
        ]
        == 0
    )
    trained = train(source := example("bengali.tsv"), TransliterationSettings())
    assert trained.report.evaluation.scores["Pair 6-gram"]["Word error"] > 0.2
    assert trained.model.model.vocabulary.counts[END] == len(read_pairs(source.paths[0]))


@pytest.mark.parametrize(
    "text",
    [
        "kamal\tकमल\njal\tजल\n",
        "कमल\tkamal\t3\r\n\r\nजल\tjal\t1\r\n",
        "My list\nRoman;Hindi\nKamal;कमल\n;\njal;जल\n",
        "kamal कमल\njal  जल",
    ],
)
def test_pairs_as_people_save_them(text, tmp_path):
    (path := tmp_path / "pairs.txt").write_bytes(text.encode("utf-16"))
    assert read_pairs(path) == [("kamal", "कमल"), ("jal", "जल")]


def test_a_list_with_one_script_is_refused(tmp_path):
    (path := tmp_path / "pairs.csv").write_text("cat,chat\ndog,chien\n")
    with pytest.raises(UserError, match="no word pairs"):
        read_pairs(path)
