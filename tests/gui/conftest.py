import pytest

from tests.gui.driver import Driver


@pytest.fixture
def app(qtbot, pool):
    """An empty window. An unexpected error in a worker fails the test, as one in the window does."""
    driver = Driver(pool)
    yield driver
    driver.close()
    assert driver.crashes == []
