"""The client, and a session as one customer or guest may use it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal
from uuid import uuid4

from ._errors import InvalidInput, SessionIdConflict, is_lost
from ._exchange import Answer, Exchange, options_json
from ._files import File
from ._operations import call
from ._outputs import OutputsSource, read_outputs
from ._transport import Json, Transport, given

Format = Literal["converse", "anthropic", "openai", "responses"]


class BaseClient:
    def __init__(
        self,
        outputs: OutputsSource = None,
        *,
        stack: str | None = None,
        credentials: Any = None,
        timeout: float = 35,
        max_attempts: int = 4,
    ) -> None:
        """`outputs` is an outputs file's path or contents. By default, it is what `connect` has set.

        `credentials` are botocore's, as from `boto3.Session().get_credentials()`.
        `timeout` is in seconds, for each attempt. AppSync itself gives up after 30.
        """
        self._transport = Transport(read_outputs(outputs, stack), credentials, timeout, max_attempts)
        self.graphql_url = self._transport.outputs.graphql_url

    def _graphql(self, query: str, variables: Mapping[str, Any] | None = None) -> Json:
        """Any other request, signed and retried. It gives the response's `data`."""
        return self._transport.graphql(query, variables or {})

    def _open(
        self,
        session_id: str | None = None,
        customer_id: str | None = None,
        *,
        tier: Literal["GUEST", "STANDARD", "PREMIUM"] | None = None,
        ttl_seconds: int | None = None,
        window: Literal["stable", "sliding"] | None = None,
        max_turns: int | None = None,
        max_tokens: int | None = None,
    ) -> "Chat":
        """Sends nothing, so call it for every message. Without a `customer_id`, the chat is a guest's."""
        session_id = str(uuid4()) if session_id is None else session_id
        start = given(sessionId=session_id, customerId=customer_id, tier=tier, ttlSeconds=ttl_seconds)
        limits = given(window=window and window.upper(), maxTurns=max_turns, maxTokens=max_tokens)
        return Chat(self._transport, start, limits)


class MemoryClient(BaseClient):
    """Make one for the life of the process. Threads can share it."""

    open = BaseClient._open
    graphql = BaseClient._graphql


class Chat:
    """One session, as one customer or guest may use it. Results are the API's objects, as dictionaries."""

    def __init__(self, transport: Transport, start: Json, window: Json) -> None:
        self.session_id: str = start["sessionId"]
        self._transport = transport
        self._start = start
        self._window = window
        owner = {"customerId": start["customerId"]} if "customerId" in start else {"asGuest": True}
        self._owned = {"sessionId": self.session_id, **owner}

    def answer(
        self,
        message_id: str,
        text: str | None,
        respond: Callable[[Exchange], Any],
        *,
        format: Format,
        **options: Any,
    ) -> Answer:
        """Saves the message, and calls `respond` if it is this call's to answer. It takes `begin`'s options.

        `respond` saves or returns the model's reply. Send the answer's `reply` if there is one: through a
        burst of messages, a redelivery or a takeover, just one call gives it.
        """
        exchange = self.begin(message_id, text, format=format, **options)
        try:
            if exchange.needs_answer:
                exchange._finish(respond(exchange))
        except BaseException as error:
            if is_lost(error):
                return exchange._answer(error)
            exchange.fail(error)
            raise
        return exchange._answer()

    def begin(self, message_id: str, text: str | None, *, format: Format, **options: Any) -> Exchange:
        """The first half of `answer`: saves the message and makes the prompt. It survives a DynamoDB outage.

        The message can have `attachments`, `page_context` and `metadata`, and `wait_ms` limits the wait for
        a running tool. Any other option is the prompt's, such as `system`, `model_id` and `tool_config`.
        """
        return Exchange(self._transport, *self._message(message_id, text, format, **options))

    def _message(
        self,
        message_id: str,
        text: str | None,
        format: Format,
        attachments: Iterable[File] | None = None,
        page_context: Any = None,
        metadata: Any = None,
        wait_ms: int | None = None,
        **options: Any,
    ) -> tuple[Json, list[File]]:
        message = given(
            messageId=message_id,
            text=text,
            pageContext=page_context,
            metadata=metadata,
            waitMs=wait_ms,
            format=format.upper(),
            options=options_json(options),
        )
        return {**self._start, **self._window, **message}, list(attachments or ())

    def start(self) -> Json:
        """Starts the session ahead of its first message, and gives it. It is safe for a live one."""
        return self._as_owner("startSession", self._start)

    def session(self) -> Json:
        """The session, with its `state`, `pageContext` and `handoff`."""
        return self._as_owner("session", self._owned)

    def set_state(self, patch: Mapping[str, Any]) -> Json:
        """Merges `patch` into the session's state, key by key. None removes its key. It gives the session."""
        self.start()
        return self._call("updateSession", **self._owned, state=dict(patch))

    def set_page_context(self, page_context: Any) -> Json:
        """For a change of page between messages. `answer` takes one at no extra cost."""
        self.start()
        return self._call("updateSession", **self._owned, pageContext=page_context)

    def request_handoff(self, reason: str, *, priority: int | None = None) -> Json:
        """Puts the conversation in the agents' queue. It fails in an outage, so that nobody waits in vain."""
        self.start()
        return self._call("requestHandoff", sessionId=self.session_id, reason=reason, priority=priority)

    def abandon_handoff(self, handoff_id: str) -> Json:
        """Ends a handoff because the customer has left."""
        self.session()
        return self._call(
            "releaseHandoff", sessionId=self.session_id, handoffId=handoff_id, outcome="ABANDONED"
        )

    def rate_handoff(self, handoff_id: str, rating: int, *, comment: str | None = None) -> Json:
        """The customer's 1 to 5 for a handoff, once `updates` says `asksForRating`."""
        return self._call("rateHandoff", **self._owned, handoffId=handoff_id, rating=rating, comment=comment)

    def updates(self, after: str | None = None) -> Json:
        """What the customer has yet to see, and where their handoff stands. Pass `cursor` back as `after`."""
        return self._call("updates", **self._owned, after=after)

    def customer_token(self) -> Json:
        """Lets the customer's browser read this session for an hour. It needs the stack's `customerChat`."""
        return self._call("customerToken", **self._owned)

    def recall(self, query: str, *, max_tokens: int | None = None) -> list[Json]:
        """The session's turns that best match the words and ids of `query`, oldest first."""
        return list(self._call("searchTurns", **self._owned, query=query, maxTokens=max_tokens)["items"])

    def annotate(self, response_id: str, annotations: Any) -> Json:
        """Merges keys, such as a vote, into a stored turn's annotations. None removes a key, or all."""
        self.session()
        turn = {"sessionId": self.session_id, "responseId": response_id}
        return dict(self._call("annotateTurn", **turn, annotations=annotations)["turn"])

    def rewind(self, message_id: str) -> None:
        """Removes a message and all after it. To edit it, or answer it afresh, use its id again."""
        self.session()
        stored = self._call("turn", sessionId=self.session_id, responseId=message_id)
        if stored.get("replyTo"):
            raise InvalidInput("message_id names a reply. Give the id of the message that it answers.")
        start = {"fromTurnId": stored["id"]} if stored else {"fromResponseId": message_id}
        self._call("rewindSession", sessionId=self.session_id, **start)

    def _as_owner(self, field: str, args: Json) -> Json:
        """A guest's session becomes this customer's, and anyone else's is refused."""
        try:
            return self._call(field, **args)
        except SessionIdConflict:
            if "customerId" not in self._owned:
                raise
        return self._call("updateSession", **self._owned)

    def _call(self, field: str, **args: Any) -> Json:
        return call(self._transport, field, **args)
