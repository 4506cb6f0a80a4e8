"""A class for each of the API's error types."""

from collections.abc import Iterator


class MangaMemoryError(Exception):
    """A refusal or an outage. Its message names the cause, and never holds a message's text."""

    def __init__(self, message: str, reason: str | None = None, lost: bool = False) -> None:
        super().__init__(message)
        self.reason = reason
        """Tells apart the refusals of one type."""
        self.lost = lost
        """The answer has lost to a later message, a person or another answer."""


class InvalidInput(MangaMemoryError):
    """The call breaks a rule or a limit, so it would fail again."""


class SessionNotFound(MangaMemoryError):
    """The session was never started, or was erased."""


class SessionExpired(MangaMemoryError):
    """The session has outlived its retention."""


class SessionIdConflict(MangaMemoryError):
    """The session is someone else's."""


class ResponseIdConflict(MangaMemoryError):
    """The id names a different turn, or another answer was stored first."""


class HandedOff(MangaMemoryError):
    """A person has the conversation."""


class Overtaken(MangaMemoryError):
    """The customer has written again, and that message's answer covers this one."""


class HandoffConflict(MangaMemoryError):
    """The handoff is not in the state that the call needs."""


class Unauthorized(MangaMemoryError):
    """The credentials are missing, or lack the grant."""


class Unavailable(MangaMemoryError):
    """An outage has outlasted the retries. The same call again is safe."""


ERROR_TYPES = {kind.__name__: kind for kind in MangaMemoryError.__subclasses__()}


def unavailable(cause: str) -> Unavailable:
    return Unavailable(f"The memory is unavailable ({cause}). Retry with backoff.")


def _with_causes(error: BaseException | None, depth: int = 8) -> Iterator[BaseException]:
    """Frameworks wrap what a tool or a hook raises, and a task group collects it."""
    if error is not None and depth > 0:
        yield error
        for inner in (error.__cause__, *getattr(error, "exceptions", ())):
            yield from _with_causes(inner, depth - 1)


def loss_in(error: BaseException) -> MangaMemoryError | None:
    return next((e for e in _with_causes(error) if isinstance(e, MangaMemoryError) and e.lost), None)


def is_lost(error: BaseException) -> bool:
    """Whether an answer has lost to a later message, a person or another answer. If so, send nothing."""
    return loss_in(error) is not None


def provider_status_in(error: BaseException) -> int | None:
    """The HTTP status of a provider's refusal, as boto3 and the OpenAI and Anthropic SDKs report it."""
    for each in _with_causes(error):
        status = getattr(each, "status_code", None)
        if isinstance(response := getattr(each, "response", None), dict):
            status = response.get("ResponseMetadata", {}).get("HTTPStatusCode")
        if isinstance(status, int):
            return status
    return None
