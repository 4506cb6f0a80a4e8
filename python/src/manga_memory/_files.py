"""Moves bytes, which JSON cannot hold: a customer's files, a prompt's, and a reply's."""

import json
from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any
from uuid import uuid4

from ._errors import InvalidInput, Unavailable
from ._transport import Json, Transport, given, to_json

# The stack tells a file's true type from this much of it.
HEAD_BYTES = 131_072
SDKS = ("anthropic", "openai")


@dataclass(frozen=True)
class File:
    """A photo or a document that comes with a message."""

    data: bytes = field(repr=False)
    media_type: str | None = None
    name: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.data, bytes | bytearray):
            raise InvalidInput("A File's data must be bytes, as from path.read_bytes().")

    @cached_property
    def id(self) -> str:
        return sha256(self.data).hexdigest()


def describe(file: File) -> Json:
    if not isinstance(file, File):
        raise InvalidInput("Each attachment must be a File, as in File(data, name=name).")
    head = b64encode(file.data[:HEAD_BYTES]).decode()
    return given(id=file.id, size=len(file.data), mediaType=file.media_type, name=file.name, head=head)


def upload(transport: Transport, uploads: list[Json], files: list[File]) -> None:
    """A failure is ignored, because the stack asks again for what it lacks, and decides when to give up."""
    data = {file.id: file.data for file in files}
    for each in uploads:
        headers = {header["name"]: header["value"] for header in each["headers"]}
        with suppress(Unavailable):
            transport.send("PUT", each["url"], headers, data[each["id"]])


class Downloads:
    """Fetches each file of an exchange once. Every prompt has new URLs, but only their signatures differ."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._by_address: dict[str, bytes] = {}

    def get(self, url: str) -> bytes:
        address = url.partition("?")[0]
        if address not in self._by_address:
            self._by_address[address] = self._transport.download(url)
        return self._by_address[address]


def prompt_with_files(downloads: Downloads, prompt: str, files: list[Json]) -> Json:
    contents = {file["key"]: _contents_of(downloads, file) for file in files}

    def fill(value: Json) -> Any:
        key = value.get("$file")
        return contents.get(key, value) if isinstance(key, str) else value

    return dict(json.loads(prompt, object_hook=fill))


def _contents_of(downloads: Downloads, file: Json) -> bytes | str:
    data = downloads.get(file["url"]) if file["url"] else b64decode(file["data"])
    if file["as"] == "BYTES":
        return data
    text = b64encode(data).decode()
    return text if file["as"] == "BASE64" else f"data:{file['mediaType']};base64,{text}"


def reply_with_files(reply: object) -> Json:
    """Gives `saveReply`'s fields `reply` and `files`."""
    files: list[Json] = []

    def convert(value: Any) -> Any:
        if isinstance(value, bytes | bytearray):
            key = uuid4().hex
            files.append({"key": key, "data": b64encode(value).decode()})
            return {"$file": key}
        if hasattr(value, "model_dump"):
            # An SDK's object goes as the provider sent it. A tool's own model keeps its defaults.
            is_response = any(kind.__module__.split(".")[0] in SDKS for kind in type(value).__mro__)
            return value.model_dump(mode="json", exclude_unset=is_response, by_alias=True, warnings=False)
        raise InvalidInput(
            f"A reply cannot hold a value of the type {type(value).__name__}. Await the model's call, "
            "save a stream's final message, and turn a tool's own values into JSON."
        )

    return {"reply": to_json(reply, convert), "files": files}
