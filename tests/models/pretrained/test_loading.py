import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT
from lmexplorer.models.pretrained import weight_cache
from lmexplorer.models.pretrained.names import split_hub_name
from lmexplorer.models.registry import load_model
from tests.checkpoints import random_tensors, tiny_pretrained, write_checkpoint


@pytest.mark.parametrize(
    ("layout", "config", "cause"),
    [
        ("gpt2", {"model_type": "bert"}, "layout is bert"),
        ("gpt2", {"auto_map": {"AutoModel": "own.Model"}}, "code of its own"),
        ("gpt2", {"quantization_config": {"bits": 4}}, "quantised"),
        ("gpt2", {"activation_function": "relu"}, "activation_function to relu"),
        ("gpt2", {"scale_attn_by_inverse_layer_idx": True}, "inverse_layer"),
        ("gpt2", {"n_head": 3}, "do not fit"),
        ("gpt2", {"n_embd": "wide"}, "n_embd"),
        ("gpt2", {"n_layer": 10**9}, "n_layer"),
        ("gpt2", {"n_layer": 3}, "lack h.2"),
        ("gpt2", {"n_layer": 1}, "no part of"),
        ("gpt2", {"n_inner": 8}, "another shape"),
        ("gpt2", {"n_embd": 2**20}, "of memory"),
        ("gpt2", {"bos_token_id": 50256}, "start token"),
        ("gpt2", {"vocab_size": 200, "bos_token_id": 0}, "tokenizer has 269"),
        ("llama", {"rope_scaling": {"rope_type": "llama3", "factor": 32}}, "scaled"),
        ("llama", {"rope_parameters": {"type": "linear", "factor": 2}}, "scaled"),
        ("llama", {"head_dim": 8}, "head_dim"),
        ("llama", {"attention_bias": True}, "attention_bias"),
        ("llama", {"tie_word_embeddings": True}, "lm_head.weight differs"),
    ],
)
def test_what_would_be_computed_wrongly_is_refused(tmp_path, layout, config, cause):
    with pytest.raises(UserError, match=cause):
        tiny_pretrained(tmp_path, layout, **config)
    assert not list(weight_cache.cache_folder().glob("*"))


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_or_missing_file_is_named(tmp_path, name):
    load_model(write_checkpoint(tmp_path))
    file = tmp_path / name
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(UserError, match=name):
        load_model(tmp_path)
    file.unlink()
    with pytest.raises(UserError, match=f"no {name}"):
        load_model(tmp_path)


@pytest.mark.parametrize(
    ("value", "cause"), [(np.full(16, np.nan), "not all numbers"), (np.ones(16, np.int8), "I8")]
)
def test_weights_that_are_not_real_numbers_are_refused(tmp_path, value, cause):
    with pytest.raises(UserError, match=cause):
        tiny_pretrained(tmp_path, tensors=random_tensors("gpt2") | {"ln_f.bias": value})


def test_shards_must_all_be_in_the_folder(tmp_path):
    write_checkpoint(tmp_path, sharded=True)
    (tmp_path / "model-2-of-2.safetensors").unlink()
    with pytest.raises(UserError, match="safetensors is missing"):
        load_model(tmp_path)
    (tmp_path / "model.safetensors.index.json").write_text(
        json.dumps({"weight_map": {"a": "../a.safetensors"}})
    )
    with pytest.raises(UserError, match="same folder"):
        load_model(tmp_path)


def test_a_full_disk_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(UserError, match="is free"):
        tiny_pretrained(tmp_path)


def test_new_weights_in_the_same_folder_are_noticed(tmp_path):
    before = tiny_pretrained(tmp_path).score("The cat").bits
    assert tiny_pretrained(tmp_path, tensors=random_tensors("gpt2", seed=1)).score("The cat").bits != before


def test_a_saved_model_holds_no_weights_and_no_path_and_opens_without_them(tmp_path):
    tensors, file = random_tensors("gpt2", seed=2), tmp_path / "saved.lmx"
    model = tiny_pretrained(tmp_path / "private-folder" / "tiny", tensors=tensors)
    model.save(file)
    assert "private-folder" not in str(model.record()) and len(str(model.record())) < 1000
    shutil.rmtree(weight_cache.cache_folder())

    opened = load_model(file)
    assert not opened.is_available
    with pytest.raises(UserError, match="weights of tiny are not on this computer"):
        opened.score("The cat")
    with pytest.raises(UserError, match="another model"):
        opened.reference.locate(write_checkpoint(tmp_path / "other"), SILENT)
    opened.reference.locate((tmp_path / "private-folder").rename(tmp_path / "moved") / "tiny", SILENT)
    assert opened.is_available and opened.score("The cat").bits == model.score("The cat").bits


def test_only_the_weights_used_last_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(weight_cache, "_MODELS_KEPT", 2)
    models = [tiny_pretrained(tmp_path / str(n), tensors=random_tensors("gpt2", seed=n)) for n in range(3)]
    assert [model.is_available for model in models] == [False, True, True]


def test_names():
    assert split_hub_name("hf:owner/name-1.5@v2") == ("owner/name-1.5", "v2")
    assert split_hub_name(" https://huggingface.co/owner/name/ ") == ("owner/name", None)
    for wrong in ("hf:", "hf:a/b/c", "hf:../b", "hf:a b"):
        with pytest.raises(UserError, match="not a model's name"):
            load_model(wrong)
