"""A checkpoint's weights, written once as plain float32 so that every process maps the same memory.

The checkpoint itself will not do: GPT-2's tensors are not aligned in their file, and SmolLM2's are bfloat16,
so each process would need its own copy. The file is named by the checkpoint's checksum.
"""

import hashlib
import json
import math
import os
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import atomic_write, reading
from lmexplorer.core.folders import own_folder
from lmexplorer.core.limits import require_memory
from lmexplorer.core.monitor import Monitor
from lmexplorer.models.neural.layers import Weights
from lmexplorer.models.pretrained.checkpoint import Checkpoint
from lmexplorer.models.transformer.architecture import Architecture
from lmexplorer.text.tokenizers.pretrained import FIRST_ID

Shapes = dict[str, tuple[int, ...]]

_MODELS_KEPT = 8
_WORKING_MEMORY = 300e6
_SUFFIX = ".float32"


def cache_folder() -> Path:
    return own_folder("cache") / "pretrained"


def weight_shapes(architecture: Architecture, vocabulary_size: int) -> Shapes:
    """In the order of the file. Zero rows for our own symbols come before the embeddings."""
    symbols: Shapes = {"symbols": (FIRST_ID, architecture.width)}
    return symbols | architecture.embedding_shapes(vocabulary_size) | architecture.shapes()


def byte_count(shapes: Shapes) -> int:
    return 4 * sum(map(math.prod, shapes.values()))


def is_cached(checksum: str, shapes: Shapes) -> bool:
    with suppress(OSError):
        return _path(checksum).stat().st_size == byte_count(shapes)
    return False


def require_room(checkpoint: Checkpoint) -> None:
    """Refuse a model that is too large for the memory or the disk."""
    needed = byte_count(_shapes_of(checkpoint))
    require_memory(needed + _WORKING_MEMORY, checkpoint.name)
    require_disk(needed, cache_folder(), checkpoint.name)


def require_disk(needed: int, folder: Path, name: str) -> None:
    existing = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if needed > (free := shutil.disk_usage(existing).free):
        raise UserError(
            f"{name} needs {formats.size(needed)} in {folder}, and only {formats.size(free)} is free."
        )


def cache_weights(checkpoint: Checkpoint, monitor: Monitor) -> str:
    """Write the weights unless they are there already, and return the checkpoint's checksum."""
    shapes = _shapes_of(checkpoint)
    folder = str(checkpoint.folder.resolve())
    stamp = [[file.name, file.stat().st_size, file.stat().st_mtime_ns] for file in checkpoint.files()]
    note = cache_folder() / f"{hashlib.sha256(os.fsencode(folder)).hexdigest()}.json"
    with suppress(OSError, ValueError, LookupError, TypeError):
        known = json.loads(note.read_bytes())
        if known["stamp"] == stamp and is_cached(known["checksum"], shapes):
            return str(known["checksum"])

    require_room(checkpoint)
    checkpoint.check_tensors()
    checksum = checkpoint.checksum(monitor.part(0, 0.3))
    with suppress(OSError):  # writing will say what is wrong
        cache_folder().mkdir(parents=True, exist_ok=True)
    if not is_cached(checksum, shapes):
        _write(checkpoint, shapes, _path(checksum), monitor.part(0.3, 1))
        _delete_least_used()
    with atomic_write(note) as file:
        file.write(json.dumps({"stamp": stamp, "checksum": checksum}).encode())
    return checksum


def map_weights(checksum: str, shapes: Shapes) -> Weights:
    """Read-only views of the file. "embeddings by id" has a row for each of our ids."""
    path, weights, start = _path(checksum), {}, 0
    with reading(path):
        numbers = np.asarray(np.memmap(path, np.float32, "r"))
    with suppress(OSError):
        path.touch()
    for name, shape in shapes.items():
        weights[name] = numbers[start : start + math.prod(shape)].reshape(shape)
        start += math.prod(shape)
    symbols, embeddings = weights.pop("symbols"), weights["embeddings"]
    weights["embeddings by id"] = numbers[: symbols.size + embeddings.size].reshape(-1, embeddings.shape[1])
    return weights


def _shapes_of(checkpoint: Checkpoint) -> Shapes:
    return weight_shapes(checkpoint.layout.architecture, checkpoint.layout.vocabulary_size)


def _path(checksum: str) -> Path:
    return cache_folder() / f"{checksum}{_SUFFIX}"


def _write(checkpoint: Checkpoint, shapes: Shapes, path: Path, monitor: Monitor) -> None:
    total = byte_count(shapes)
    with atomic_write(path) as file:
        for name, shape in shapes.items():
            monitor.progress(file.tell() / total, "Preparing the weights")
            array = np.zeros(shape, np.float32) if name == "symbols" else checkpoint.weight(name, shape)
            file.write(array.data)


def _delete_least_used() -> None:
    """Or scoring every checkpoint of a training run would fill the disk."""
    with suppress(OSError):
        by_use = sorted(cache_folder().glob(f"*{_SUFFIX}"), key=lambda path: path.stat().st_mtime)
        for path in by_use[:-_MODELS_KEPT]:
            path.unlink()
