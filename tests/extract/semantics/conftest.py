import pytest

from wirescreen.extract.semantics.analyzer import SemanticAnalyzer


@pytest.fixture(scope="module")
def analyzer():
    return SemanticAnalyzer.load()
