import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":
    # There the offscreen platform finds no fonts by itself, and draws every letter as a wide box.
    os.environ.setdefault("QT_QPA_FONTDIR", rf"{os.environ['WINDIR']}\Fonts")
# Tests run side by side on small matrices, where threads only get in each other's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings

from lmexplorer.project.jobs import Pool
from tests.helpers import no_downloads

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps the tests away from the user's own cache and preferences."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("LMEXPLORER_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True, scope="session")
def no_network():
    with no_downloads():
        yield


@pytest.fixture
def pool():
    pool = Pool()
    yield pool
    pool.close()
