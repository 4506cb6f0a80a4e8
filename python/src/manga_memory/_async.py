"""The same client for asyncio. Each request runs in a thread, because botocore's credentials can block."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial, wraps
from inspect import isawaitable
from typing import Any, Concatenate, ParamSpec, TypeVar

from ._chat import BaseClient, Chat, Format
from ._errors import is_lost
from ._exchange import Answer, BaseExchange
from ._transport import MAX_CONNECTIONS

Args = ParamSpec("Args")
Result = TypeVar("Result")

# asyncio's own pool has a handful of threads. Messages that wait for a tool could take them all, and leave
# none to save that tool's result.
_THREADS = ThreadPoolExecutor(MAX_CONNECTIONS, "manga-memory")


def _in_thread(work: Callable[Args, Result]) -> Callable[Args, Coroutine[Any, Any, Result]]:
    @wraps(work)
    async def run(*args: Args.args, **kwargs: Args.kwargs) -> Result:
        call = partial(work, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(_THREADS, copy_context().run, call)

    return run


def _of_chat(
    method: Callable[Concatenate[Chat, Args], Result],
) -> Callable[Concatenate["AsyncChat", Args], Coroutine[Any, Any, Result]]:
    @wraps(method)
    async def run(self: "AsyncChat", /, *args: Args.args, **kwargs: Args.kwargs) -> Result:
        return await _in_thread(method)(self._chat, *args, **kwargs)

    return run


def _with_async_chat(open_chat: Callable[Args, Chat]) -> Callable[Args, "AsyncChat"]:
    @wraps(open_chat)
    def run(*args: Args.args, **kwargs: Args.kwargs) -> "AsyncChat":
        return AsyncChat(open_chat(*args, **kwargs))

    return run


class AsyncMemoryClient(BaseClient):
    """`MemoryClient` for asyncio. `open` sends nothing, so it is not awaited."""

    open = _with_async_chat(BaseClient._open)
    graphql = _in_thread(BaseClient._graphql)


class AsyncExchange(BaseExchange):
    """`Exchange`, with methods to await."""

    save = _in_thread(BaseExchange._save)
    set_options = _in_thread(BaseExchange._set_options)
    fail = _in_thread(BaseExchange._fail)


class AsyncChat:
    """`Chat`, with methods to await."""

    def __init__(self, chat: Chat) -> None:
        self.session_id = chat.session_id
        self._chat = chat

    async def answer(
        self,
        message_id: str,
        text: str | None,
        respond: Callable[[AsyncExchange], Any],
        *,
        format: Format,
        **options: Any,
    ) -> Answer:
        """`Chat.answer`. If it is cancelled, it first closes the calls that were left running."""
        exchange = await self.begin(message_id, text, format=format, **options)
        try:
            if exchange.needs_answer:
                returned = respond(exchange)
                await _in_thread(exchange._finish)(await returned if isawaitable(returned) else returned)
        except BaseException as error:
            if is_lost(error):
                return exchange._answer(error)
            await asyncio.shield(exchange.fail(error))
            raise
        return exchange._answer()

    async def begin(
        self, message_id: str, text: str | None, *, format: Format, **options: Any
    ) -> AsyncExchange:
        message, files = self._chat._message(message_id, text, format, **options)
        return await _in_thread(AsyncExchange)(self._chat._transport, message, files)

    start = _of_chat(Chat.start)
    session = _of_chat(Chat.session)
    set_state = _of_chat(Chat.set_state)
    set_page_context = _of_chat(Chat.set_page_context)
    request_handoff = _of_chat(Chat.request_handoff)
    abandon_handoff = _of_chat(Chat.abandon_handoff)
    rate_handoff = _of_chat(Chat.rate_handoff)
    updates = _of_chat(Chat.updates)
    customer_token = _of_chat(Chat.customer_token)
    recall = _of_chat(Chat.recall)
    annotate = _of_chat(Chat.annotate)
    rewind = _of_chat(Chat.rewind)
