"""A text is recognised whatever its capitals, punctuation and line breaks."""

import textwrap

import pytest

import lmexplorer
from lmexplorer.cli.main import run
from lmexplorer.models.scoring.seen_text import has_learned
from lmexplorer.text.passages import found_in, sample_checksums, share_found_in
from tests.helpers import corpus_of, random_text, trained

PLAIN = random_text(1, sentences=600, words=300).replace("w", "wé")
PRINTED = "\n".join(f"“{line.title().replace(' ', ', ', 1)}!”" for line in PLAIN.splitlines())
WRAPPED = textwrap.fill(PLAIN, 60)
UNRELATED = random_text(2, sentences=600, words=300).replace("w", "wé")


def whole(text):
    return corpus_of(text).parts["train"]


@pytest.mark.parametrize(
    ("learned", "scored"), [(PLAIN, PRINTED), (PRINTED, WRAPPED), (WRAPPED, PRINTED)], ids=range(3)
)
def test_another_edition_of_the_training_text_is_recognised(learned, scored):
    assert has_learned(trained(corpus_of(learned), "mle", order=1), whole(scored), None)
    assert share_found_in(whole(scored), whole(learned)) > 0.95
    assert share_found_in(whole(UNRELATED), whole(learned)) < 0.05


def test_held_out_parts_are_not_recognised_and_a_larger_part_has_the_whole_sample():
    corpus = corpus_of(PRINTED, dev=0.1, test=0.1)
    model = trained(corpus, "mle", order=1)
    for part in ("dev", "test"):
        assert not has_learned(model, corpus.parts[part], corpus.parts["train"])
        assert not model.training.overlaps(corpus.parts[part])
    assert found_in(model.training.seen, whole(PRINTED)) == set(model.training.seen)


def test_short_sentences_differ_by_their_punctuation():
    sample = sample_checksums(whole("thank you\n( ( ) )"))
    assert not found_in(sample, whole("“Thank you!”\n( ) ( )"))
    assert len(found_in(sample, whole("(())\nThank you"))) == 2


@pytest.mark.parametrize(("text", "is_learned"), [(PRINTED, True), (UNRELATED, False)], ids=range(2))
def test_eval_warns_of_training_text(tmp_path, capsys, text, is_learned):
    lmexplorer.train(corpus_of(PLAIN), "witten-bell", order=2).save(tmp_path / "model.lmx")
    (tmp_path / "test.txt").write_text(text, "utf-8")
    assert run(["eval", str(tmp_path / "model.lmx"), str(tmp_path / "test.txt")], None) == 0
    assert ("was trained on some of this text" in capsys.readouterr().err) == is_learned


def test_short_sentences_are_recognised_whatever_their_capitals_in_any_script():
    assert share_found_in(whole("СПАСИБО!\nCafe\u0301?"), whole("café?\nспасибо!")) == 1


def test_a_training_text_of_a_few_short_lines_is_recognised_only_as_a_whole():
    training = trained(corpus_of("I am Sam\nSam I am"), "mle").training
    assert training.overlaps(whole("I am Sam\nSam I am"))
    assert not training.overlaps(whole("I am Sam\nSam is here"))


def test_a_part_with_no_sentences_has_no_checksums():
    part = whole("a b").only([False])
    assert sample_checksums(part) == () and share_found_in(part, whole("a b")) == 0
