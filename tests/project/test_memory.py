"""What is given back when a model is removed, while that can still be undone."""

import gc
import sys
import weakref

import psutil
import pytest

from lmexplorer.models.registry import model_type
from tests.checkpoints import write_checkpoint
from tests.helpers import settle


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells how much of each file is resident")
def test_a_removed_model_waits_on_disk(session):
    def resident():
        folder = str(session.pool.working_folder.transfers)
        return sum(each.rss for each in psutil.Process().memory_maps() if each.path.startswith(folder))

    entry = session.shelf.add("feedforward", model_type("feedforward").settings_type(epochs=1))
    settle(session.pool)
    before = entry.model.predict("a b")
    assert resident() > 0
    session.shelf.remove(entry)
    assert resident() == 0
    session.corpora.undo_remove()
    assert session.project.entries[-1].model.predict("a b") == before


def test_the_network_of_a_removed_pretrained_model_is_closed(session, tmp_path):
    session.open(write_checkpoint(tmp_path / "tiny"))
    settle(session.pool)
    entry = session.project.entries[-1]
    before, network = entry.model.predict("a b"), weakref.ref(entry.model.network)
    session.shelf.remove(entry)
    gc.collect()
    assert network() is None
    session.corpora.undo_remove()
    assert session.project.entries[-1].model.predict("a b") == before
