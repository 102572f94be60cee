import json
import pickle

import numpy as np
import pytest

from lmexplorer.models.base import Model
from lmexplorer.models.registry import load_model
from lmexplorer.text.text import END
from tests.checkpoints import (
    CONTEXT,
    LAYERS,
    START,
    WIDTH,
    plain_distribution,
    random_tensors,
    tiny_pretrained,
    write_checkpoint,
)
from tests.helpers import Listener

LONG = "The cat sat. The dog's café is shut.\n\nThe cat sat on the mat."


@pytest.fixture(params=["gpt2", "llama"])
def layout(request):
    return request.param


@pytest.fixture
def model(layout, tmp_path):
    return tiny_pretrained(tmp_path / "tiny", layout)


def test_a_long_text_equals_the_plain_formula_in_windows_that_overlap_by_half(model, layout):
    scored, tensors = model.score(LONG).detail, random_tensors(layout)
    tokens = [START, *(scored.ids[scored.ids != END] - 3)]
    assert len(tokens) > 2 * CONTEXT
    expected = []
    for start in range(0, len(tokens), CONTEXT // 2):
        for n in range(len(expected) + 1, min(start + CONTEXT, len(tokens))):
            expected.append(-np.log2(plain_distribution(layout, tensors, tokens[start:n])[tokens[n]]))
    assert scored.token_bits[scored.ids != END] == pytest.approx(expected, abs=1e-3)
    assert model.score(LONG).tokens == len(expected)


def test_the_distribution_the_score_and_the_working_agree(model):
    ids = model.score(LONG).detail.ids
    log_probs = model.log_probs(ids)
    for n in np.flatnonzero(ids != END):
        p = model.distribution(ids[:n])
        assert p.sum() == pytest.approx(1) and not p[:3].any()
        assert np.log2(p[ids[n]]) == pytest.approx(log_probs[n], abs=1e-3)
        assert model.working(ids[:n], ids[n]).probability == pytest.approx(p[ids[n]], rel=1e-4)
    assert [step.name.symbol for step in model.working(ids[:2], ids[2]).steps] == ["s", "Z", "P"]


def test_a_batch_gives_each_text_what_it_gets_alone(model):
    texts = ["The cat sat", LONG, "The cat", "a", "The cat sat"]
    alone = np.concatenate([model.score(text).detail.token_bits for text in texts])
    assert model.score(texts).detail.token_bits == pytest.approx(alone, abs=1e-3)


def test_scoring_reports_its_progress(model):
    monitor = Listener()
    model.score([f"{n} cats sat on the mat" for n in range(200)], monitor)
    assert any(0 < fraction < 1 for fraction in monitor.fractions)


@pytest.mark.parametrize("length", [0, 3, CONTEXT - 3, CONTEXT - 1, 30])
def test_continuations_read_together_equal_those_read_alone(model, length):
    ids = np.asarray(model.score(LONG).detail.ids)
    continuations = [ids[5:9], ids[:0], ids[:1], ids[5:6], ids[:3]]
    together = model.distributions_after(ids[:length], continuations)
    alone = Model.distributions_after(model, ids[:length], continuations)
    assert np.allclose(together, alone, rtol=1e-3)


def test_the_mass_of_word_starts_equals_that_of_whole_distributions(model):
    texts = [LONG, "The cat", "cat sat"]
    (score, masses), (plain, expected) = (
        kind.score_with_word_starts(model, texts) for kind in (type(model), Model)
    )
    assert masses == pytest.approx(expected, abs=1e-3) and score.bits == pytest.approx(plain.bits)


def test_influence_blanks_one_token_at_a_time(model, layout):
    context, word = model.vocabulary.context("The cat sat"), model.vocabulary.index["▁the"]
    tensors = random_tensors(layout)
    name = "wte.weight" if layout == "gpt2" else "model.embed_tokens.weight"
    expected = []
    for blanked in context[1:] - 3:
        changed = tensors | {name: tensors[name].copy()}
        changed[name][blanked] = 0
        expected.append(np.log2(plain_distribution(layout, changed, [START, *(context - 3)])[word - 3]))
    # With tied embeddings, the formula also loses the blanked token's own logit.
    assert model.log_probs_without(context, word, 2) == pytest.approx(expected, abs=0.03)
    assert len(model.log_probs_without(np.tile(context, 10), word, 100)) < CONTEXT


def test_embeddings_attention_and_layers(model):
    context = model.vocabulary.context("The cat sat")
    assert model.vocabulary.decode(model.last_inputs(context)) == ["<|endoftext|>", "The", "▁cat", "▁sat"]
    assert model.embeddings.shape == (len(model.vocabulary), WIDTH)
    assert np.array_equal(model.embeddings[3:], model.network.weights["embeddings"])
    assert model.attention(context).sum(axis=-1) == pytest.approx(np.ones((LAYERS, 4, 4)), abs=1e-5)
    last = model.layer_states(context)[-1, -1:]
    assert model.distributions_from(last)[0] == pytest.approx(model.distribution(context), rel=1e-3)


def test_it_travels_without_its_weights(model):
    model.score("The cat")
    assert len(pickle.dumps(model)) - len(pickle.dumps(model.vocabulary)) < model.reference.weight_bytes / 10
    assert pickle.loads(pickle.dumps(model)).network is model.network
    assert not any(weight.flags.writeable for weight in model.network.weights.values())


def test_shards_a_prefix_and_stored_masks_change_nothing(tmp_path):
    tensors = {f"transformer.{name}": array for name, array in random_tensors("gpt2").items()}
    tensors["transformer.h.0.attn.bias"] = np.ones((1, 1, 4, 4), bool)
    tensors["lm_head.weight"] = tensors["transformer.wte.weight"]
    sharded = tiny_pretrained(tmp_path / "sharded", tensors=tensors, sharded=True)
    assert sharded.score(LONG).bits == tiny_pretrained(tmp_path / "plain").score(LONG).bits


def test_padded_embeddings_keep_their_share(tmp_path):
    tensors = random_tensors("gpt2", tokens=272)
    model = tiny_pretrained(tmp_path, tensors=tensors, vocab_size=272)
    expected = plain_distribution("gpt2", tensors, [START])
    assert model.distribution(np.zeros(0, int))[3:] == pytest.approx(expected, rel=1e-3)


def test_the_older_tokenizer_files_give_the_same_tokens(tmp_path):
    folder = write_checkpoint(tmp_path)
    before, bpe = load_model(folder), json.loads((folder / "tokenizer.json").read_text())["model"]
    (folder / "tokenizer.json").unlink()
    (folder / "vocab.json").write_text(json.dumps(bpe["vocab"]))
    (folder / "merges.txt").write_text("\n".join(["#version: 0.2", *bpe["merges"], ""]), "utf-8")
    after = load_model(folder)
    assert after.score(LONG).bits == before.score(LONG).bits
    assert after.vocabulary.tokenizer.special_tokens() == ["<|endoftext|>"]
