import pytest

from wirescreen.rules.engine import RuleSet


@pytest.fixture(scope="session")
def default_rules():
    return RuleSet.load()
