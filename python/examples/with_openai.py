import json
from collections.abc import Callable

from openai import OpenAI

from manga_memory import Answer, Chat, Exchange

SYSTEM = "You help the customers of a manga shop."
STOCK = {
    "type": "function",
    "name": "stock",
    "description": "Says how many copies of a title are in stock.",
    "parameters": {"type": "object", "properties": {"title": {"type": "string"}}},
}


def answer_with_openai(
    chat: Chat, message_id: str, text: str, openai: OpenAI, model: str, stock: Callable[[str], str]
) -> Answer:
    def respond(exchange: Exchange) -> None:
        for _ in range(5):
            response = openai.responses.create(model=model, tools=[STOCK], store=False, **exchange.prompt)
            # Before any tool runs: the call goes on record, or is refused if the customer has written again.
            exchange.save(response)
            calls = [item for item in response.output if item.type == "function_call"]
            if not calls:
                return
            for call in calls:
                output = stock(json.loads(call.arguments)["title"])
                exchange.save({"type": "function_call_output", "call_id": call.call_id, "output": output})
        raise RuntimeError("The model kept calling tools.")

    return chat.answer(message_id, text, respond, format="responses", system=SYSTEM)
