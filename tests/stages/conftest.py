import pytest

from multifact.models.device import Compute
from multifact.stages.local import LocalStages


@pytest.fixture(scope="session")
def local_stages():
    """With the real models."""
    return LocalStages(Compute())
