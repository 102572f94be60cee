"""A pretrained model's folder: config.json, a tokenizer and safetensors weights. Nothing in it is run."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import reading
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.store import Record
from lmexplorer.models.pretrained.layouts import Layout, read_layout
from lmexplorer.text.tokenizers.pretrained import PretrainedTokenizer
from lmexplorer.text.vocabulary import Vocabulary

CONFIG, TOKENIZER = "config.json", "tokenizer.json"
OLDER_TOKENIZER = ("vocab.json", "merges.txt")
WEIGHTS, SHARD_INDEX = "model.safetensors", "model.safetensors.index.json"
NO_WEIGHTS = f"it has no {WEIGHTS}. Only safetensors are read, since other formats can run code"
_TYPES = ("F32", "F16", "BF16", "F64")
_DERIVED = (".attn.bias", ".attn.masked_bias", ".inv_freq")
"""Masks and angles, which some checkpoints store although they follow from the layout."""
_DIGEST_SUFFIX = ".sha256"


def keep_digest(file: Path, digest: str) -> None:
    """A download is a link to a file named by its digest. Without links, a note beside it holds that."""
    if not file.is_symlink():
        file.with_suffix(_DIGEST_SUFFIX).write_text(digest, "utf-8")


def _published_digest(file: Path) -> str:
    """What Hugging Face gave for a file in its cache. It is empty for any other file."""
    target, note = file.resolve(), file.with_suffix(_DIGEST_SUFFIX)
    if target.parent.name == "blobs":
        return target.name
    if target.parent.parent.name == "snapshots" and file.suffix == ".safetensors" and note.is_file():
        return note.read_text("utf-8", "replace")
    return ""


class Checkpoint:
    """Each part is read when it is first asked for, and refused if it cannot be used."""

    def __init__(self, folder: Path, name: str) -> None:
        self.folder, self.name = folder, name

    def refusal(self, cause: object) -> UserError:
        return UserError(f"Cannot use {self.name}: {cause}.")

    @cached_property
    def layout(self) -> Layout:
        config = self._json(CONFIG)
        try:
            return read_layout(config)
        except UserError as problem:
            raise self.refusal(problem) from None

    @property
    def tokenizer_files(self) -> list[Path]:
        for names in ([TOKENIZER], OLDER_TOKENIZER):
            if all((self.folder / name).is_file() for name in names):
                return [self.folder / name for name in names]
        raise self.refusal(f"it has no {TOKENIZER}. Save its tokenizer into the same folder")

    @cached_property
    def vocabulary(self) -> Vocabulary:
        size, files = self.layout.vocabulary_size, self.tokenizer_files
        if len(files) == 1:
            tokenizer = PretrainedTokenizer.from_file(*files)
        else:
            tokenizer = PretrainedTokenizer.from_merges(*files)
        tokens = tokenizer.all_tokens()
        # Embeddings are often padded to a round number, and a special token for padding often has none.
        if size > 2 * len(tokens) or not set(tokens[size:]) <= set(tokenizer.special_tokens()):
            raise self.refusal(f"its tokenizer has {len(tokens):,} tokens, but the model has {size:,}")
        return Vocabulary.of_pretrained(tokenizer, size)

    @property
    def weight_files(self) -> list[Path]:
        """Shards that the index names may not be there."""
        if (self.folder / WEIGHTS).is_file():
            return [self.folder / WEIGHTS]
        if not (self.folder / SHARD_INDEX).is_file():
            raise self.refusal(NO_WEIGHTS)
        shards = self._json(SHARD_INDEX).get("weight_map")
        names = sorted(set(map(str, shards.values()))) if isinstance(shards, dict) else []
        if not names or not all(re.fullmatch(r"[\w.-]+\.safetensors", name) for name in names):
            raise self.refusal(f"its {SHARD_INDEX} does not list safetensors files of the same folder")
        return [self.folder / name for name in names]

    def files(self) -> list[Path]:
        """All that decide the model's probabilities."""
        files = [self.folder / CONFIG, *self.tokenizer_files, *self.weight_files]
        for file in files:
            if not file.is_file():
                raise self.refusal(f"its {file.name} is missing")
        return files

    def checksum(self, monitor: Monitor) -> str:
        files, whole = self.files(), hashlib.sha256()
        for number, file in enumerate(files):
            monitor.progress(number / len(files), "Checking the model's files")
            with reading(file), file.open("rb") as stream:
                digest = hashlib.file_digest(stream, "sha256").hexdigest()
                published = _published_digest(file)
            # A small file has a shorter one, of another kind.
            if len(published) == len(digest) and published != digest:
                raise self._damaged(file, "it does not match its checksum")
            whole.update(digest.encode())
        return whole.hexdigest()

    def check_tensors(self) -> None:
        """Refuse a checkpoint that lacks a weight, or has one that would be left out of the sums."""
        layout = self.layout
        wanted = {tensor.name for tensor in layout.tensors.values()}
        if missing := sorted(wanted - self._places.keys()):
            raise self.refusal(f"its weights lack {missing[0]}")
        for name in sorted(self._places.keys() - wanted):
            if name == "lm_head.weight":
                if not np.array_equal(self._tensor(name), self._tensor(layout.tensors["embeddings"].name)):
                    raise self.refusal(f"its {CONFIG} ties the output embeddings, but its {name} differs")
            elif not name.endswith(_DERIVED):
                raise self.refusal(f"its tensor {name} is no part of a language model of this layout")

    def weight(self, name: str, shape: tuple[int, ...]) -> Floats:
        """One of our weights, as float32."""
        stored = self.layout.tensors[name]
        array = self._tensor(stored.name)
        if stored.transposed:
            array = array.T
        if stored.third is not None and array.ndim:
            array = np.array_split(array, 3, axis=-1)[stored.third]
        if array.shape != shape:
            raise self.refusal(f"its tensor {stored.name} has another shape than its {CONFIG} says")
        array = np.ascontiguousarray(array, np.float32)
        if not np.isfinite(array).all():
            raise self._damaged(self._places[stored.name][0], f"{stored.name} is not all numbers")
        return array

    def _tensor(self, name: str) -> np.ndarray:
        import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
        from safetensors import safe_open

        file, key = self._places[name]
        # Opened for each tensor, so that the pages of the whole file are never in memory together.
        with self._reading_tensors(file), safe_open(file, "numpy") as tensors:
            if (kind := tensors.get_slice(key).get_dtype()) not in _TYPES:
                raise self.refusal(
                    f"its tensor {key} is of type {kind}, and only {', '.join(_TYPES)} are read"
                )
            return tensors.get_tensor(key)

    @cached_property
    def _places(self) -> dict[str, tuple[Path, str]]:
        """Each tensor's file and key, by its name without the prefix that some checkpoints add."""
        from safetensors import safe_open

        places = {}
        for file in self.weight_files:
            with self._reading_tensors(file), safe_open(file, "numpy") as tensors:
                for key in tensors.offset_keys():
                    places[key.removeprefix("transformer.").removeprefix("model.")] = file, key
        return places

    @contextmanager
    def _reading_tensors(self, file: Path) -> Iterator[None]:
        from safetensors import SafetensorError

        try:
            with reading(file):
                yield
        except SafetensorError as problem:
            raise self._damaged(file, problem) from None

    def _json(self, name: str) -> Record:
        file = self.folder / name
        if not file.is_file():
            raise self.refusal(f"it has no {name}, so it is not the folder of a pretrained model")
        try:
            with reading(file):
                record = json.loads(file.read_bytes())
        except (ValueError, RecursionError) as problem:
            raise self._damaged(file, problem) from None
        if not isinstance(record, dict):
            raise self._damaged(file, "it holds no settings")
        return record

    def _damaged(self, file: Path, cause: object) -> UserError:
        return self.refusal(f"{file.resolve()} is damaged ({cause}). Delete that file and fetch it again")
