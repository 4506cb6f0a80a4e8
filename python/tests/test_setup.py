"""Where the client finds the API and its credentials, and what it makes of each failure."""

import json
import re

import pytest
from botocore.credentials import Credentials

import manga_memory
from manga_memory import InvalidInput, MemoryClient, Unauthorized, Unavailable
from support import ROOT, serve

KEYS = Credentials("local", "local")


def url(name):
    return f"http://127.0.0.1:9/{name}"


def construct(name, region="us-east-1"):
    outputs = {"GraphqlUrl": url(name), "Region": region, "WriteBehindQueueUrl": url("queue")}
    return {f"{name}{key}0A1B2C3D": value for key, value in outputs.items()}


@pytest.mark.parametrize(
    ("outputs", "stack", "chosen"),
    [
        ({"graphqlUrl": url("Flat"), "region": "us-east-1"}, None, "Flat"),
        ({"Shop": construct("A"), "Other": {"GraphqlUrl": url("Theirs")}}, None, "A"),
        (construct("A"), None, "A"),
        ({"Shop": {**construct("A"), **construct("B"), "GraphqlUrl": url("B")}}, None, "B"),
        ({"Home": construct("A"), "Away": construct("B", "eu-west-1")}, None, "B"),
        ({"Home": construct("A"), "Away": construct("B", "eu-west-1")}, "Home", "A"),
    ],
)
def test_finds_the_memory_in_an_outputs_file(tmp_path, monkeypatch, outputs, stack, chosen):
    monkeypatch.setenv("AWS_REGION", "eu-west-1")
    path = tmp_path / "outputs.json"
    path.write_text(json.dumps(outputs), "utf-8-sig")

    assert MemoryClient(path, stack=stack).graphql_url == url(chosen)


@pytest.mark.parametrize(
    ("outputs", "stack", "cause"),
    [
        (None, None, "MANGA_MEMORY_GRAPHQL_URL is not set"),
        ("no-such-file.json", None, "Cannot read"),
        (__file__, None, "not a JSON object"),
        ({}, None, "no graphqlUrl"),
        ({"graphqlUrl": "localhost"}, None, "http or https"),
        ({"graphqlUrl": url("A")}, None, "no region"),
        ({"Dev": construct("A"), "Prod": construct("B")}, None, "Dev, Prod. Name one"),
        ({"Dev": {**construct("A"), **construct("B")}}, None, "an output GraphqlUrl"),
        ({"Dev": construct("A")}, "Prod", "These have a memory: Dev"),
    ],
)
def test_says_what_is_wrong_with_the_outputs(outputs, stack, cause):
    with pytest.raises(ValueError, match=cause):
        MemoryClient(outputs, stack=stack)


def test_works_from_the_environment_of_a_connected_function(local_memory, monkeypatch):
    keys = local_memory.outputs["credentials"]["orchestrator"]
    monkeypatch.setenv("MANGA_MEMORY_GRAPHQL_URL", local_memory.outputs["graphqlUrl"])
    monkeypatch.setenv("MANGA_MEMORY_REGION", local_memory.outputs["region"])
    chat = MemoryClient().open()
    with pytest.raises(Unauthorized, match="No AWS credentials"):
        chat.start()

    monkeypatch.setenv("AWS_ACCESS_KEY_ID", keys["accessKeyId"])
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", keys["secretAccessKey"])
    assert chat.start()["turnCount"] == 0
    with pytest.raises(Unauthorized, match="refused this caller"):
        MemoryClient(credentials=KEYS).open().start()


@pytest.mark.parametrize(
    ("response", "kind", "attempts"),
    [
        (None, Unavailable, 2),
        ((502, b"<html>secret</html>"), Unavailable, 2),
        ((429, {"errors": [{"message": "secret"}]}), Unavailable, 2),
        ((200, {"errors": [{"errorType": "ExecutionTimeout", "message": "secret"}]}), Unavailable, 2),
        ((200, {"errors": [{"message": "Variable 'input' has an invalid value: secret"}]}), InvalidInput, 1),
        ((413, b""), InvalidInput, 1),
        ((403, b""), Unauthorized, 1),
    ],
)
def test_retries_only_an_outage_and_quotes_no_response(response, kind, attempts):
    sent = []
    with serve(lambda *request: sent.append(request) or response) as api, pytest.raises(kind) as caught:
        MemoryClient(
            {"graphqlUrl": api, "region": "us-east-1"}, credentials=KEYS, max_attempts=2
        ).open().start()

    assert len(sent) == attempts
    assert "secret" not in str(caught.value)


def test_has_a_class_for_each_error_type_of_the_api():
    listed = re.search(r"ERROR_TYPES = \[(.*?)\]", (ROOT / "model/errors.ts").read_text("utf-8"), re.S)[1]
    exported = {kind.__name__ for kind in manga_memory.MangaMemoryError.__subclasses__()} & {
        *manga_memory.__all__
    }

    assert exported == set(re.findall(r"\w+", listed))
