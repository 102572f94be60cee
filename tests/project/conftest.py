import pytest

from lmexplorer.project.session import Session
from lmexplorer.text.loading import Source
from tests.helpers import random_text, settle


@pytest.fixture
def session(pool):
    session = Session(pool)
    session.problems = []
    session.failed.connect(session.problems.append)
    session.open_corpus(Source(pasted=random_text(0, sentences=1500)))
    session.shelf.add("modified-kneser-ney")
    settle(pool)
    return session
