"""A model file whose checksum is sound but whose numbers do not fit together."""

import math

import pytest

from lmexplorer.core import store
from lmexplorer.core.errors import UserError
from lmexplorer.models.registry import load_model
from tests.helpers import corpus_of, random_text, trained


@pytest.mark.parametrize(
    ("place", "damage"),
    [
        (("trie", 2, "words"), lambda words: words[:-1]),
        (("trie", 2, "words"), lambda words: words + 100),
        (("trie", 2, "starts"), lambda starts: starts[::-1]),
        (("trie", 2, "counts"), lambda counts: counts[:, None]),
        (("parameters", 2, 0), lambda _: "x"),
        (("parameters", 1, 0), lambda _: math.nan),
    ],
)
def test_it_is_refused_on_opening(tmp_path, place, damage):
    path = tmp_path / "a.lmx"
    trained(corpus_of(random_text(0)), "modified-kneser-ney", order=3).save(path)
    with store.opened(path, "model") as record:
        holder = record["model"]["state"][place[0]][place[1]]
    holder[place[2]] = damage(holder[place[2]])
    store.write(path, "model", record)
    with pytest.raises(UserError, match="damaged"):
        load_model(path)
