import pytest

from tests.runs.support import LoggingVerifier


@pytest.fixture
def verifier(tmp_path):
    return LoggingVerifier(tmp_path / "verified.log")
