import json
import os
import socket
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def data():
    """The evaluation data, which is other people's and is not part of the project."""
    folder = ROOT / os.environ.get("MULTIFACT_DATA", "../shared/data")
    if not folder.is_dir():
        pytest.skip(f"no evaluation data at {folder}; set MULTIFACT_DATA")
    return folder.resolve()


@pytest.fixture(scope="session", autouse=True)
def _isolated_session(tmp_path_factory):
    """No test or wider fixture touches the user's cache, servers or keys, or the real Wikipedia."""
    # A port that is bound but not listening refuses connections, and nothing else can take it.
    with socket.socket() as closed, pytest.MonkeyPatch.context() as patch:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        for name in list(os.environ):
            if name.startswith(("MULTIFACT_LLM", "OPENAI_")):
                patch.delenv(name)
        patch.setenv("MULTIFACT_WIKIPEDIA_URL", address + "/{lang}/api.php")
        patch.setenv("MULTIFACT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """Each test starts with an empty cache."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("MULTIFACT_CACHE", str(folder))
    return folder


@pytest.fixture
def write_jsonl(tmp_path):
    def write(name, records):
        path = tmp_path / name
        path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        return path

    return write
