import pytest

import carrotpy
from tests.clustering.inputs import sample


@pytest.fixture(scope="session")
def jaguar():
    query, documents = sample("jaguar")
    return carrotpy.cluster(documents, query)
