import pytest

from fairviz.debias import compare_methods
from tests.debias import samples


@pytest.fixture(scope="session")
def data():
    return samples.splits()


@pytest.fixture(scope="session")
def comparison(data):
    return compare_methods(data.train, data.dev)
