"""Calls one field of the API."""

import json
from typing import Any

from ._documents import DOCUMENTS, JSON_FIELDS
from ._transport import Json, Transport, given, to_api_json


def call(transport: Transport, field: str, **args: Any) -> Json:
    """Takes the field's arguments, or those of its `input`. For null it gives an empty dictionary."""
    document = DOCUMENTS[field]
    sent = {name: to_api_json(arg) if name in JSON_FIELDS else arg for name, arg in given(**args).items()}
    data = transport.graphql(document, {"input": sent} if "$input:" in document else sent)
    return dict(_with_json_parsed(data[field] or {}))


def _with_json_parsed(value: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _with_json_parsed(member, key) for key, member in value.items()}
    if isinstance(value, list):
        return [_with_json_parsed(item) for item in value]
    return json.loads(value) if name in JSON_FIELDS and value is not None else value
