import json
import subprocess
import sys

import pytest

import multifact
from tests.runs.support import ARTICLES, NO_MODEL_FLAGS, answer, run_command


@pytest.fixture
def score(write_jsonl, tmp_path):
    def run(answers, *flags):
        files = write_jsonl("answers.jsonl", answers), "--source", write_jsonl("articles.jsonl", ARTICLES)
        return run_command("score", *files, "--out", tmp_path / "run", "--no-report", *NO_MODEL_FLAGS, *flags)

    return run


def test_results_go_to_stdout_and_the_rest_to_stderr(score, tmp_path):
    done = score([answer(), answer(topic="Ada Lovelase"), answer("")])
    assert done.returncode == 0
    run = multifact.load(tmp_path / "run")
    assert [result.status for result in run.results] == ["scored", "no_reference", "abstained"]
    assert run.summary["signature"] in done.stdout and "Scoring" not in done.stdout
    assert done.stderr.index("Ada Lovelase") < done.stderr.index("Scoring: 2/2")


def test_status_is_1_and_nothing_is_nan_when_no_answer_can_be_scored(score, tmp_path):
    done = score([answer(""), answer(" ", topic="Alan Turing")])
    assert done.returncode == 1 and "nan" not in done.stdout.lower()
    summary = json.loads((tmp_path / "run" / "summary.json").read_text(), parse_constant=pytest.fail)
    assert summary["groups"][0]["score"] is None


def test_status_is_1_when_one_answer_fails(score, tmp_path):
    given = [answer(), answer("", generation_error="timed out")]
    assert score(given).returncode == 1
    assert [result.status for result in multifact.load(tmp_path / "run").results] == ["scored", "failed"]


@pytest.mark.parametrize(
    ("answers", "flags", "message"),
    [
        ([answer(), {"output": "Who?"}], [], "answers.jsonl:2"),
        ([answer()], ["--preset", "fast"], "--preset"),
        ([answer()], ["--columns", "reply"], "KEY=VALUE"),
        ([answer()], ["--ray-workers", "2"], "--executor ray"),
    ],
)
def test_status_is_2_for_unusable_input(score, tmp_path, answers, flags, message):
    done = score(answers, *flags)
    assert done.returncode == 2 and message in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "run").exists()


def test_columns_are_mapped(score, tmp_path):
    row = {"who": "Ada Lovelace", "said, verbatim": "She was born in London in 1815."}
    assert score([row], "--columns", "topic=who,output=said, verbatim").returncode == 0
    assert multifact.load(tmp_path / "run").results[0].score == 1


def test_a_topic_cannot_drive_the_terminal(score):
    done = score([answer(topic="[bold]Ada\x1b[2J")])
    assert "[bold]Ada" in done.stderr and "\x1b" not in done.stderr + done.stdout


def test_dry_run_estimates_and_writes_nothing(score, tmp_path):
    server = "--llm-url", "http://127.0.0.1:9/v1", "--llm-model", "judge"
    done = score([answer()], "--dry-run", "--estimator", "retrieval+llm", *server)
    assert done.returncode == 0 and "requests" in done.stdout
    assert not (tmp_path / "run").exists()


def imported_by(*arguments):
    done = subprocess.run([sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}


@pytest.mark.parametrize("arguments", [["-c", "import multifact"], ["-m", "multifact", "score", "--help"]])
def test_importing_and_help_load_nothing_heavy(arguments):
    heavy = {"torch", "numpy", "scipy", "pyarrow", "httpx", "openai", "matplotlib", "ray"}
    assert not heavy & imported_by(*arguments)


def test_version():
    assert run_command("--version").stdout == f"multifact {multifact.__version__}\n"
