"""Every sh and python block of the manual runs, page by page, in a copy of the examples."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEEDS = re.compile(r"<!-- needs: (network|server|data|cluster)\b.*-->")

# One process for a page, so that a Python block can use the names of an earlier one.
RUN_BLOCKS = """
import json, subprocess, sys
names = {"__name__": "__main__"}
for place, language, code in json.loads(sys.argv.pop()):
    print("running", place, file=sys.stderr, flush=True)
    if language == "sh":
        subprocess.run(["bash", "-euo", "pipefail", "-c", code], check=True)
    else:
        exec(compile(code, place, "exec"), names)
"""


def tokens(page):
    return MarkdownIt().parse(page.read_text(encoding="utf-8"))


def runnable_blocks(page):
    """All but those with a line such as `<!-- needs: network -->` before them."""
    found = tokens(page)
    return [
        (f"{page.name}:{token.map[0] + 1}", token.info, token.content)
        for before, token in zip([None, *found], found, strict=False)
        if token.type == "fence"
        and token.info in ("sh", "python")
        and not (before and before.type == "html_block" and NEEDS.search(before.content))
    ]


@pytest.fixture(scope="module")
def shared_cache(tmp_path_factory):
    """Most pages score the same examples, which the models then read once."""
    return tmp_path_factory.mktemp("docs-cache")


@pytest.fixture
def checkout(tmp_path):
    """What a reader has after `make demo`, with this environment standing in for their .venv."""
    for folder in ("examples", "benchmarks", "training"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    programs = tmp_path / ".venv" / "bin"
    programs.mkdir(parents=True)
    (programs / "activate").touch()
    for name, arguments in (("python", ""), ("multifact", "-m multifact")):
        (programs / name).write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} {arguments} "$@"\n')
        (programs / name).chmod(0o755)
    return tmp_path


@pytest.mark.parametrize("page", list(filter(runnable_blocks, PAGES)), ids=lambda page: page.name)
def test_the_pages_commands_run(page, checkout, shared_cache):
    blocks = runnable_blocks(page)
    for place, language, code in blocks:
        installs = language == "sh" and re.search(r"^make\b|pip install", code, re.MULTILINE)
        assert not installs, f"{place} installs packages: mark it <!-- needs: network -->"
    path = f"{checkout / '.venv' / 'bin'}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        [sys.executable, "-c", RUN_BLOCKS, json.dumps(blocks)],
        cwd=checkout,
        env={**os.environ, "PATH": path, "MULTIFACT_CACHE": str(shared_cache)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[done.stderr.rfind("running ") :]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_pages_links_lead_somewhere(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    targets = [child.attrs.get("href") or child.attrs.get("src") or "" for child in inline]
    files = [target.partition("#")[0] for target in targets if ":" not in target]
    assert [file for file in files if not (page.parent / file).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_command_hides_under_another_language_name(page):
    assert not {token.info for token in tokens(page)} & {"bash", "shell", "console", "py"}
