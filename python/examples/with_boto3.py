from collections.abc import Callable
from typing import Any

from manga_memory import Answer, Chat, Exchange

SYSTEM = "You help the customers of a manga shop."
STOCK = {
    "name": "stock",
    "description": "Says how many copies of a title are in stock.",
    "inputSchema": {"json": {"type": "object", "properties": {"title": {"type": "string"}}}},
}


def answer_with_boto3(
    chat: Chat, message_id: str, text: str, bedrock: Any, model_id: str, stock: Callable[[str], str]
) -> Answer:
    def respond(exchange: Exchange) -> None:
        for _ in range(5):
            response = bedrock.converse(**exchange.prompt)
            # Before any tool runs: the call goes on record, or is refused if the customer has written again.
            exchange.save(response)
            blocks = response["output"]["message"]["content"]
            calls = [block["toolUse"] for block in blocks if "toolUse" in block]
            if not calls:
                return
            for call in calls:
                content = [{"text": stock(call["input"]["title"])}]
                exchange.save({"toolResult": {"toolUseId": call["toolUseId"], "content": content}})
        raise RuntimeError("The model kept calling tools.")

    tools = {"tools": [{"toolSpec": STOCK}]}
    return chat.answer(
        message_id, text, respond, format="converse", model_id=model_id, system=SYSTEM, tool_config=tools
    )
