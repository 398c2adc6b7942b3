import pytest

from tests.watchlists.helpers import write_list
from wirescreen.config.settings import RefreshSettings
from wirescreen.watchlists.list_manager import ListManager


@pytest.fixture
def open_lists(tmp_path):
    return lambda *specs, **settings: ListManager(
        [str(spec) for spec in specs], RefreshSettings(settle_seconds=0, **settings), tmp_path / "cache"
    )


@pytest.fixture
def list_path(tmp_path):
    return write_list(tmp_path / "custom.csv", 20)
