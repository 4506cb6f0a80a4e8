"""Conversation memory for chatbots on AWS. The stack holds the rules, and this package carries the calls.

chat = MemoryClient().open(session_id=session_id, customer_id=customer_id)
answer = chat.answer(message_id, text, respond, format="converse", model_id=model_id, system=system)
"""

from ._async import AsyncChat, AsyncExchange, AsyncMemoryClient
from ._chat import Chat, MemoryClient
from ._errors import (
    HandedOff,
    HandoffConflict,
    InvalidInput,
    MangaMemoryError,
    Overtaken,
    ResponseIdConflict,
    SessionExpired,
    SessionIdConflict,
    SessionNotFound,
    Unauthorized,
    Unavailable,
    is_lost,
)
from ._exchange import Answer, Exchange
from ._files import File

__all__ = [
    "Answer",
    "AsyncChat",
    "AsyncExchange",
    "AsyncMemoryClient",
    "Chat",
    "Exchange",
    "File",
    "HandedOff",
    "HandoffConflict",
    "InvalidInput",
    "MangaMemoryError",
    "MemoryClient",
    "Overtaken",
    "ResponseIdConflict",
    "SessionExpired",
    "SessionIdConflict",
    "SessionNotFound",
    "Unauthorized",
    "Unavailable",
    "is_lost",
]
