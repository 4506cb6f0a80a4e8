"""Installs the package as a user would, outside the checkout, and runs the manual's own text."""

import os
import re
import shutil
import subprocess
import sys
import venv

import pytest

from support import REPLY, ROOT

PAGE = (ROOT / "docs/python.md").read_text("utf-8")
SNIPPETS = re.findall(r"^```python\n(.*?)^```$", PAGE, re.S | re.M)


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT / "python")
    return next(folder.glob("manga_memory-*.whl"))


def git_url(folder):
    """Of a repository that holds the working copy, since the checkout's last commit may be behind that."""
    shutil.copytree(ROOT / "python", folder / "python", ignore=shutil.ignore_patterns(".*", "__pycache__"))
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*author, "commit", "--message", "Add the package"]):
        run("git", *command, cwd=folder)
    return f"git+{folder.as_uri()}#subdirectory=python"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_manuals_first_example_runs(source, tmp_path, local_memory, model):
    venv.create(tmp_path / "venv", symlinks=True)
    python = tmp_path / "venv/bin/python"
    pinned = ["--constraint", ROOT / "python/requirements-dev.txt"]
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", *pinned]
    run(*install, source(tmp_path / "source"), "boto3")
    (tmp_path / ".manga-memory").mkdir()
    shutil.copy(local_memory.outputs_path, tmp_path / ".manga-memory")
    session_id = f"from-{source.__name__}"
    (tmp_path / "bot.py").write_text(SNIPPETS[0].replace("session-1", session_id), "utf-8")
    bedrock = {"AWS_ACCESS_KEY_ID": "local", "AWS_SECRET_ACCESS_KEY": "local", "AWS_ENDPOINT_URL": model.url}

    assert run(python, "bot.py", cwd=tmp_path, env={**os.environ, **bedrock}) == f"{REPLY}\n"
    assert local_memory.client.open(session_id, "customer-1").session()["turnCount"] == 2
    assert list(tmp_path.glob("venv/lib/*/site-packages/manga_memory/py.typed"))


def test_the_manuals_test_passes(local_memory):
    [snippet] = [snippet for snippet in SNIPPETS if "def test_" in snippet]
    names = {}
    exec(snippet, names)

    names["test_a_message_is_answered_once"](local_memory)


def test_the_manual_links_to_each_example():
    assert [
        path.name for path in (ROOT / "python/examples").glob("*.py") if f"/{path.name})" not in PAGE
    ] == []
