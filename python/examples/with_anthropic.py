from collections.abc import Awaitable, Callable

from anthropic import AsyncAnthropic

from manga_memory import Answer, AsyncChat, AsyncExchange

SYSTEM = "You help the customers of a manga shop."
STOCK = {
    "name": "stock",
    "description": "Says how many copies of a title are in stock.",
    "input_schema": {"type": "object", "properties": {"title": {"type": "string"}}},
}


async def answer_with_anthropic(
    chat: AsyncChat,
    message_id: str,
    text: str,
    anthropic: AsyncAnthropic,
    model: str,
    stock: Callable[[str], Awaitable[str]],
) -> Answer:
    async def respond(exchange: AsyncExchange) -> None:
        for _ in range(5):
            reply = await anthropic.messages.create(
                model=model, max_tokens=4096, tools=[STOCK], **exchange.prompt
            )
            # Before any tool runs: the call goes on record, or is refused if the customer has written again.
            await exchange.save(reply)
            if exchange.reply is not None:
                return
            for call in reply.content:
                if call.type == "tool_use":
                    content = await stock(call.input["title"])
                    await exchange.save({"type": "tool_result", "tool_use_id": call.id, "content": content})
        raise RuntimeError("The model kept calling tools.")

    return await chat.answer(message_id, text, respond, format="anthropic", system=SYSTEM)
