"""Signs, sends and retries requests."""

import json
import random
import re
import time
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urlsplit

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError
from botocore.httpsession import URLLib3Session
from botocore.session import Session
from botocore.utils import get_environ_proxies

from ._errors import ERROR_TYPES, InvalidInput, MangaMemoryError, Unauthorized, Unavailable, unavailable
from ._outputs import Outputs

Json = dict[str, Any]
Result = TypeVar("Result")

MAX_CONNECTIONS = 256


def _not_json(value: object) -> Any:
    raise InvalidInput(f"JSON cannot hold a value of the type {type(value).__name__}. Convert it first.")


def to_json(value: object, convert: Callable[[Any], Any] = _not_json) -> str:
    try:
        return json.dumps(value, default=convert, allow_nan=False, ensure_ascii=False, separators=(",", ":"))
    except (TypeError, ValueError):
        raise InvalidInput("JSON cannot hold NaN, an infinity, a cycle, or a key that is not text.") from None


def _refuse_if_long(digits: str) -> None:
    if abs(int(digits)) >= 2**53:
        raise InvalidInput("The API would round an integer past 2^53, such as a long id. Give it as a str.")


def to_api_json(value: object) -> str:
    """For what the API reads itself. Rounded, two customers' ids would become one."""
    text = to_json(value)
    json.loads(text, parse_int=_refuse_if_long)
    return text


def given(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _error_of(error: Json, status: int) -> MangaMemoryError:
    kind, message, info = error.get("errorType"), error.get("message", ""), error.get("errorInfo") or {}
    if kind in ERROR_TYPES:
        return ERROR_TYPES[kind](message, info.get("reason"), bool(info.get("lost")))
    cause = kind or f"HTTP {status}"
    if status in (401, 403) or kind == "UnauthorizedException":
        advice = "Check the credentials, their grant, the region and the clock."
        return Unauthorized(f"The API refused this caller ({cause}). {advice}")
    if status == 413:
        return InvalidInput("The request is too large. One call can hold 4 MB, with its bytes as base64.")
    is_refusal = kind.startswith(("BadRequest", "Malformed", "Unsupported")) if kind else message != ""
    if not is_refusal or status >= 429:
        return unavailable(cause)
    # AppSync's own message can quote the request, so only the name of the variable is passed on.
    variable = re.match(r"""Variable ['"]\$?([\w.]+)['"]""", message)
    subject = variable[1] if variable else "The request"
    return InvalidInput(f"{subject} does not fit the API's schema. Check each field's name and type.")


def data_in(status: int, body: bytes) -> Json:
    try:
        payload = json.loads(body)
    except ValueError:
        payload = None  # Such as a gateway's error page.
    if not isinstance(payload, dict):
        payload = {}
    if payload.get("errors") or not payload.get("data"):
        raise _error_of((payload.get("errors") or [{}])[0], status)
    return dict(payload["data"])


class Transport:
    def __init__(self, outputs: Outputs, credentials: Any, timeout: float, max_attempts: int) -> None:
        if max_attempts < 1:
            raise ValueError("max_attempts must be at least 1.")
        self.outputs = outputs
        self._given_credentials = credentials
        self._max_attempts = max_attempts
        self._timeouts = (min(timeout, 5), timeout)
        self._pools: dict[str, Any] = {}

    def graphql(self, query: str, variables: Mapping[str, Any]) -> Json:
        # Half a surrogate pair becomes JSON's own escape for it.
        body = to_api_json({"query": query, "variables": dict(variables)}).encode(errors="backslashreplace")
        url = self.outputs.graphql_url
        return self._retrying(lambda: data_in(*self.send("POST", url, self._signed(body), body)))

    def download(self, url: str) -> bytes:
        def attempt() -> bytes:
            status, body = self.send("GET", url, {})
            if status != 200:
                raise unavailable(f"HTTP {status} for a file")
            return body

        return self._retrying(attempt)

    def send(self, method: str, url: str, headers: Json, body: bytes | None = None) -> tuple[int, bytes]:
        try:
            response = self._pool_for(url).send(AWSRequest(method, url, headers, body).prepare())
        except BotoCoreError as error:
            # Its own message can hold a presigned URL.
            raise unavailable(type(error).__name__) from None
        return response.status_code, response.content

    def _pool_for(self, url: str) -> Any:
        """One for each host, since NO_PROXY may name the API and not the bucket."""
        host = urlsplit(url).netloc
        if host not in self._pools:
            pool = URLLib3Session(
                verify=Session().get_config_variable("ca_bundle") or True,
                proxies=get_environ_proxies(url),
                timeout=self._timeouts,
                max_pool_connections=MAX_CONNECTIONS,
            )
            self._pools.setdefault(host, pool)
        return self._pools[host]

    def _retrying(self, attempt: Callable[[], Result]) -> Result:
        for failures in range(self._max_attempts - 1):
            try:
                return attempt()
            except Unavailable:
                time.sleep(random.uniform(0.5, 1) * min(0.1 * 2**failures, 2))
        return attempt()

    @cached_property
    def _credentials(self) -> Any:
        """Those of botocore's standard chain refresh themselves."""
        if self._given_credentials:
            return self._given_credentials
        if keys := self.outputs.local_keys:
            return Credentials(keys["accessKeyId"], keys["secretAccessKey"], keys.get("sessionToken"))
        if found := Session().get_credentials():
            return found
        raise NoCredentialsError

    def _signed(self, body: bytes) -> Json:
        try:
            credentials = self._credentials.get_frozen_credentials()
        except (BotoCoreError, ClientError) as error:
            advice = "Sign in, set AWS_PROFILE, or pass credentials."
            raise Unauthorized(f"No AWS credentials ({type(error).__name__}). {advice}") from error
        request = AWSRequest("POST", self.outputs.graphql_url, {"content-type": "application/json"}, body)
        SigV4Auth(credentials, "appsync", self.outputs.region).add_auth(request)
        return dict(request.headers)
