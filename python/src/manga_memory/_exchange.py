"""One message and its answer: `beginExchange`, and then `saveReply` for each step."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ._errors import HandedOff, InvalidInput, MangaMemoryError, is_lost, loss_in, provider_status_in
from ._files import Downloads, File, describe, prompt_with_files, reply_with_files, upload
from ._operations import call
from ._tracing import active_trace_id
from ._transport import Json, Transport, to_json


@dataclass(frozen=True)
class Answer:
    """What became of a message. Its texts stay out of its repr, and so out of logs."""

    reply: str | None = field(default=None, repr=False)
    """The final reply that this call stored. Send it. None if another handler or a person is to answer."""
    previous_reply: str | None = field(default=None, repr=False)
    """The reply that an earlier delivery of the message got."""
    with_agent: bool = False
    """A person has the conversation."""
    notice: str | None = None
    """Words to send ahead of `reply`, when an outage or an expiry has emptied the context."""


def options_json(options: Json) -> str:
    """The stack spells `model_id` as `modelId`, and refuses an option that the format does not take."""

    def camel_case(name: str) -> str:
        first, *others = name.split("_")
        return first + "".join(word.capitalize() for word in others)

    return to_json({camel_case(name): value for name, value in options.items()})


class BaseExchange:
    """What the sync and async forms share. Every method that sends a request blocks."""

    def __init__(self, transport: Transport, message: Json, files: list[File]) -> None:
        message = {**message, "attachments": [describe(file) for file in files] or None}
        begun = call(transport, "beginExchange", **message)
        while begun["uploads"]:
            upload(transport, begun["uploads"], files)
            begun = call(transport, "beginExchange", **message, exchange=begun["exchange"])

        self.needs_answer: bool = begun["needsAnswer"]
        """False if the message has its reply, or if a person or a later message's handler is to give it."""
        self.previous_reply: str | None = begun["previousReply"]
        self.with_agent: bool = begun["withAgent"]
        self.degraded: bool = begun["degraded"]
        """An outage has kept some or all of the history from the prompt."""
        self.reply: str | None = None
        """The final reply, once this exchange has saved one."""
        self._transport = transport
        self._downloads = Downloads(transport)
        # Tools may run in parallel, and each save must carry on from the one before.
        self._one_at_a_time = threading.Lock()
        self._take(begun)

    @property
    def prompt(self) -> Json:
        """The keyword arguments of the provider's next call. It changes with each `save`."""
        if self._prompt is None:
            raise RuntimeError("The exchange has no prompt: it needs no answer, or it has ended.")
        return self._prompt

    def _take(self, result: Json) -> None:
        self._state: str = result["exchange"]
        self.notice: str | None = result["notice"]
        self.saved: str | None = result["saved"]
        """STORED, or QUEUED in an outage: what became of the message, and then of the latest save."""
        self._prompt: Json | None = None
        if result["prompt"] is not None:
            self._prompt = prompt_with_files(self._downloads, result["prompt"], result["files"])

    def _send(self, **fields: Any) -> None:
        with self._one_at_a_time:
            try:
                self._send_one(fields)
            except InvalidInput as error:
                # The reply is saved. Only a call that asks for no prompt can get the `exchange` after it.
                if error.reason == "PROMPT_TOO_LARGE" and "reply" in fields:
                    self._send_one({**fields, "failed": True})
                raise

    def _send_one(self, fields: Json) -> None:
        result = call(self._transport, "saveReply", exchange=self._state, **fields)
        self.reply = result["finalText"]
        self._take(result)

    def _save(self, reply: Any, *, metadata: Any = None, shown: bool = False, partial: bool = False) -> None:
        """Saves a model's response, a tool's result, a string or a list. Save a call before its tool runs.

        `shown` says that the customer has seen the text, and `partial` that it was cut off.
        After an error for which `is_lost` is true, send and run nothing more.
        """
        labels = {"metadata": metadata, "shown": shown, "partial": partial, "traceId": active_trace_id()}
        self._send(**reply_with_files(reply), **labels)

    def _set_options(self, **options: Any) -> None:
        """Replaces all of the prompt's options, such as `system` and `model_id`, and makes it afresh."""
        self._send(options=options_json(options))

    def _fail(self, error: BaseException) -> None:
        """Says that the answer has failed, so that no other message waits for its tools. It never raises."""
        if not is_lost(error):
            with suppress(MangaMemoryError):
                self._send(failed=True, failedStatus=provider_status_in(error))

    def _finish(self, returned: Any) -> None:
        if returned is not None and self.reply is None:
            self._save(returned)

    def _answer(self, error: BaseException | None = None) -> Answer:
        with_agent = isinstance(loss_in(error), HandedOff) if error is not None else self.with_agent
        notice = None if self.reply is None else self.notice
        return Answer(self.reply, self.previous_reply, with_agent, notice)


class Exchange(BaseExchange):
    """A customer's message, the prompt for its answer, and the means to save that answer."""

    save = BaseExchange._save
    set_options = BaseExchange._set_options
    fail = BaseExchange._fail
