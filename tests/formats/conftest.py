import pytest

from wirescreen import Screener


@pytest.fixture(scope="session")
def screener():
    return Screener(lists=["sample"])
