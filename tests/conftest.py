import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The directory of reference data, which is not part of the project."""
    directory = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not directory.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the reference data in ../shared/data is absent")
    return directory


@pytest.fixture(scope="session", autouse=True)
def isolate_environment(tmp_path_factory):
    """Isolate the tests from the user's settings and cached lists."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("WIRESCREEN_")]:
            patch.delenv(name)
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield
