"""Models and projects come back as they were saved, and files that make no sense are refused."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lmexplorer import migration
from lmexplorer.core import store
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT
from lmexplorer.core.settings import Settings
from lmexplorer.models.registry import MODELS, load_model
from lmexplorer.project.project import CorpusEntry, Project, ShelfEntry
from lmexplorer.project.storage import saving
from tests.helpers import corpus_of, ids_of, random_text, trained

VERSION_1 = Path(__file__).parent / "version-1"
NGRAMS = [name for name in MODELS if MODELS[name].startswith("ngram")]
plain_data = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=25)
@given(
    st.integers(0, 99),
    st.sampled_from(NGRAMS),
    st.integers(1, 5),
    st.sampled_from(["kenlm", "textbook", "nltk"]),
    st.booleans(),
    st.text(),
    plain_data,
)
def test_round_trips(tmp_path_factory, seed, name, order, conventions, start, text, state):
    path = tmp_path_factory.mktemp("trip") / "a b ব.lmx"
    corpus = corpus_of(random_text(seed, 1 + seed), dev=0.2, conventions=conventions, start=start)
    model = trained(corpus, name, order=order)
    model.save(path)
    alone = load_model(path)
    entry = ShelfEntry(text, name, model.settings, seed, model=model, origin=(kept := CorpusEntry(corpus)))
    saving.save(Project([kept], [entry], text, {"view": {"state": state}}, current=kept), path, SILENT)
    project = saving.load(path, SILENT)

    assert (project.context, project.entries[0].label, project.views["view"]) == (
        text,
        text,
        {"state": state},
    )
    assert project.corpus.describe() == corpus.describe()
    np.testing.assert_array_equal(project.corpus.dev, corpus.dev)
    ids = np.r_[corpus.dev, corpus.train]
    for copy in (alone, project.entries[0].model):
        assert (copy.settings, copy.training) == (model.settings, model.training)
        np.testing.assert_array_equal(copy.log_probs(ids), model.log_probs(ids))


def test_files_of_version_1_still_open():
    # Add-one bigrams on "red fox runs", "blue fox sleeps", "red hen runs", where V = 8.
    expected = np.log2([3 / 11, 2 / 10, 2 / 10, 3 / 10])
    project = saving.load(VERSION_1 / "project.lmxp", SILENT)
    assert (project.context, project.views["typing"]) == ("red", {"text": "blue fox"})
    for model in (load_model(VERSION_1 / "model.lmx"), project.entries[0].model):
        np.testing.assert_allclose(model.log_probs(ids_of(model, "red fox runs")), expected)


@pytest.mark.parametrize(
    ("place", "value"),
    [
        (("entries", 0, "members"), [0]),
        (("entries", 0, "members"), [7]),
        (("entries", 0, "dev"), {"tokens": "x", "oov": 0, "bits_per_token": 1, "bits_per_known_token": 1}),
        (("entries", 0, "size"), [1]),
        (("entries", 0, "corpus"), 3),
        (("entries", 0, "training_text", "share"), 0),
        (("corpora", 0, "vocabulary", "counts"), [1] * 9),
        (("corpora", 0, "vocabulary", "words", 4), ""),
    ],
)
def test_a_sound_checksum_does_not_excuse_nonsense(tmp_path, place, value):
    with migration.opened(VERSION_1 / "project.lmxp", "project") as record:
        holder = record
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    store.write(tmp_path / "bad.lmxp", "project", record)
    with pytest.raises(UserError, match="damaged"):
        saving.load(tmp_path / "bad.lmxp", SILENT)


def test_saved_options_of_the_wrong_shape_are_refused():
    with pytest.raises(UserError, match="names with values"):
        Settings.parse([1])
