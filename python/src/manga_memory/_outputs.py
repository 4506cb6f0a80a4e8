"""Reads where the memory is, from either kind of outputs file or from what `connect` sets."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Fields = Mapping[str, Any]
OutputsSource = str | os.PathLike[str] | Fields | None
Stack = tuple[str, Fields]

# In a user's own app, the CDK names an output by its construct's path, then its own name, then a hash.
CONSTRUCT_OUTPUT = re.compile(r"(\w+)(GraphqlUrl|Region|WriteBehindQueueUrl)[\dA-F]{8}")
REGION_IN_HOST = re.compile(r"\.appsync-api\.([a-z\d-]+)\.")


@dataclass(frozen=True)
class Outputs:
    graphql_url: str
    region: str
    local_keys: Fields | None = field(repr=False)
    """Only the local stack gives these."""


def read_outputs(source: OutputsSource, stack: str | None) -> Outputs:
    if source is None:
        source = _from_environment()
    fields = _of_the_memory(source if isinstance(source, Mapping) else _from_file(Path(source)), stack)
    url = _text_at(fields, "graphqlUrl")
    if not url:
        raise ValueError("The outputs have no graphqlUrl, and no stack with a ConversationMemory.")
    if not url.startswith(("http://", "https://")):
        raise ValueError("graphqlUrl in the outputs must be an http or https URL.")
    in_host = REGION_IN_HOST.search(url)
    region = _text_at(fields, "region") or (in_host[1] if in_host else os.environ.get("AWS_REGION"))
    if not region:
        raise ValueError("The outputs have no region. Add one, or set AWS_REGION.")
    return Outputs(url, region, fields.get("credentials", {}).get("orchestrator"))


def _from_environment() -> Fields:
    if url := os.environ.get("MANGA_MEMORY_GRAPHQL_URL"):
        return {"graphqlUrl": url, "region": os.environ.get("MANGA_MEMORY_REGION")}
    raise ValueError(
        "MANGA_MEMORY_GRAPHQL_URL is not set. Call memory.connect(fn) in your CDK app, or give the client "
        'outputs=".manga-memory/outputs.json".'
    )


def _from_file(path: Path) -> Fields:
    try:
        fields = json.loads(path.read_bytes())
    except OSError as error:
        raise ValueError(
            f'Cannot read the outputs file {path} ({error.strerror}). "manga-memory local" writes one while '
            'it runs, and so does "cdk deploy --outputs-file".'
        ) from None
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        raise ValueError(f"The outputs file {path} is not a JSON object. It may be empty or cut short.")
    return fields


def _text_at(fields: Fields, name: str) -> str | None:
    value = fields.get(name) or fields.get(name[0].upper() + name[1:])
    return value if isinstance(value, str) else None


def _memories_in(stacks: list[Stack]) -> list[Stack]:
    """A stack's own GraphqlUrl chooses among several constructs. It may also be another API's."""
    constructs: dict[tuple[str, str], dict[str, Any]] = {}
    for name, outputs in stacks:
        for key, value in outputs.items():
            if match := CONSTRUCT_OUTPUT.fullmatch(key):
                constructs.setdefault((name, match[1]), {})[match[2]] = value
    memories: list[Stack] = [(name, c) for (name, _), c in constructs.items() if "WriteBehindQueueUrl" in c]
    own_urls = {_text_at(outputs, "graphqlUrl") for _, outputs in stacks} - {None}
    return [(name, c) for name, c in memories if _text_at(c, "graphqlUrl") in own_urls] or memories


def _names_of(stacks: list[Stack]) -> str:
    return ", ".join(dict.fromkeys(name for name, _ in stacks))


def _of_the_memory(fields: Fields, stack: str | None) -> Fields:
    """The CDK groups outputs by stack, and a deployment in several Regions has a stack in each."""
    if stack is None and _text_at(fields, "graphqlUrl"):
        return fields
    stacks = [(name, outputs) for name, outputs in fields.items() if isinstance(outputs, Mapping)]
    if stack is not None and stack not in dict(stacks):
        known = _names_of(_memories_in(stacks)) or "none"
        raise ValueError(f'The outputs have no stack "{stack}". These have a memory: {known}.')
    memories = _memories_in([("", fields), *stacks] if stack is None else [(stack, fields[stack])])
    if len(memories) <= 1:
        return memories[0][1] if memories else {}
    nearby = [c for _, c in memories if _text_at(c, "region") == os.environ.get("AWS_REGION")]
    if len(nearby) == 1:
        return nearby[0]
    remedy = "Name one with stack=." if len(dict(memories)) > 1 else "Give that stack an output GraphqlUrl."
    raise ValueError(f"The outputs name several memories, in: {_names_of(memories)}. {remedy}")
