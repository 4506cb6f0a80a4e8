"""A throwaway stack for your own tests. Put `pytest_plugins = ["manga_memory.testing"]` in conftest.py."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pytest

from ._chat import MemoryClient
from ._transport import Json, data_in, to_json


class LocalMemory:
    def __init__(self, outputs_path: Path) -> None:
        self.outputs_path = outputs_path
        self.outputs: Json = json.loads(outputs_path.read_bytes())
        self.client = MemoryClient(self.outputs)

    def as_agent(self, query: str, variables: Mapping[str, Any] | None = None) -> Json:
        """A request from someone at the console, such as `claimHandoff` or `reply`."""
        headers = {"authorization": self.outputs["tokens"]["agent"], "content-type": "application/json"}
        body = to_json({"query": query, "variables": dict(variables or {})}).encode()
        return data_in(*self.client._transport.send("POST", self.client.graphql_url, headers, body))


def _command() -> list[str]:
    if clone := os.environ.get("MANGA_MEMORY_CLONE"):
        return ["node", str(Path(clone, "dist/cli/main.js"))]
    folders = [str(folder / "node_modules/.bin") for folder in (Path.cwd(), *Path.cwd().parents)]
    if found := shutil.which("manga-memory", path=os.pathsep.join([*folders, *os.get_exec_path()])):
        return [found]
    raise RuntimeError(
        "The command manga-memory is in no node_modules, and is not on PATH. Install its npm package, "
        'or set MANGA_MEMORY_CLONE to a clone in which "npm run build" has run.'
    )


@contextmanager
def start_local(*flags: str) -> Iterator[LocalMemory]:
    """Runs `manga-memory local`, with any further flags, on a free port and a temporary folder."""
    with TemporaryDirectory(prefix="manga-memory-") as folder:
        command = [*_command(), "local", "--port", "0", "--no-demo", "--data", folder, *flags]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
            try:
                # It prints nothing here until it is ready.
                if not (process.stdout and process.stdout.readline()):
                    raise RuntimeError('"manga-memory local" did not start. The reason is on stderr.')
                yield LocalMemory(Path(folder, "outputs.json"))
            finally:
                process.terminate()
                process.communicate()


@pytest.fixture(scope="session")
def local_memory() -> Iterator[LocalMemory]:
    """One stack for the whole run, so give each test sessions of its own."""
    with start_local() as local:
        yield local
