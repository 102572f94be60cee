import errno
import json
import struct

import numpy as np
import pytest
import xxhash

from lmexplorer.core import store
from lmexplorer.core.errors import UserError
from lmexplorer.core.files import atomic_write

RECORD = {"words": ["é", "$array"], "grid": np.arange(6.0).reshape(2, 3), "none": np.zeros(0, np.int32)}


@pytest.fixture
def path(tmp_path):
    store.write(tmp_path / "saved", "model", RECORD)
    return tmp_path / "saved"


def read(path, kind="model"):
    with store.opened(path, kind) as record:
        return record


def test_a_record_comes_back_whole(path):
    np.testing.assert_equal(read(path), RECORD)
    assert store.size(RECORD) == path.stat().st_size


def test_a_shared_array_is_saved_once():
    big = np.arange(10_000)
    assert store.size({"a": big, "b": big}) < 1.1 * big.nbytes


def test_every_cut_and_every_changed_byte_is_refused(path):
    whole = path.read_bytes()
    for i in range(len(whole)):
        for damaged in (whole[:i], whole[:i] + bytes([whole[i] ^ 0x41]) + whole[i + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(UserError):
                read(path)


def test_a_newer_or_a_foreign_file_is_refused_with_the_reason(path, monkeypatch):
    with pytest.raises(UserError, match="not an lmexplorer project: it holds a model"):
        read(path, "project")
    with monkeypatch.context() as later:
        later.setattr(store, "VERSION", 3)
        store.write(path, "model", RECORD)
    with pytest.raises(UserError, match="format version 3"):
        read(path)


@pytest.mark.parametrize("array", [["|O", [1], 0], ["<f8", [10**12], 0], ["<f8", [-1], 0], ["<f8"]])
def test_a_sound_checksum_does_not_excuse_a_bad_array(path, array):
    header = json.dumps({"x": {"$array": array}}).encode()
    body = path.read_bytes()[:20] + struct.pack("<Q", len(header)) + header + bytes(128)
    path.write_bytes(body + xxhash.xxh3_64_digest(body))
    with pytest.raises(UserError, match="damaged"):
        read(path)


def test_a_full_disk_leaves_the_old_file_and_nothing_else(path):
    with pytest.raises(UserError, match="No space left"), atomic_write(path) as file:
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")
    np.testing.assert_equal(read(path), RECORD)
    assert list(path.parent.iterdir()) == [path]
