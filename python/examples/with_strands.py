from strands import Agent
from strands.hooks import AfterModelCallEvent, MessageAddedEvent
from strands.models import BedrockModel
from strands.types.tools import AgentTool

from manga_memory import Answer, Chat, Exchange

SYSTEM = "You help the customers of a manga shop."


def answer_with_strands(
    chat: Chat, message_id: str, text: str, model: BedrockModel, tools: list[AgentTool]
) -> Answer:
    def respond(exchange: Exchange) -> None:
        stop_reason = None

        # It tells the memory of a reply that a guardrail stopped.
        def note_stop_reason(event: AfterModelCallEvent) -> None:
            nonlocal stop_reason
            stop_reason = event.stop_response and event.stop_response.stop_reason

        # A call is added before its tool runs, and an error from here stops the tool.
        def save(event: MessageAddedEvent) -> None:
            message = {"role": event.message["role"], "content": event.message["content"]}
            usage = event.message.get("metadata", {}).get("usage")
            response = {"output": {"message": message}, "stopReason": stop_reason, "usage": usage}
            exchange.save(response if message["role"] == "assistant" else message)

        # Strands' messages have the shape of Converse's.
        agent = Agent(
            model=model,
            tools=tools,
            system_prompt=exchange.prompt["system"],
            messages=exchange.prompt["messages"],
            context_manager=False,
            callback_handler=None,
        )
        agent.add_hook(note_stop_reason)
        agent.add_hook(save)
        agent()

    tool_config = {"tools": [{"toolSpec": tool.tool_spec} for tool in tools]}
    model_id = model.get_config()["model_id"]
    return chat.answer(
        message_id,
        text,
        respond,
        format="converse",
        model_id=model_id,
        system=SYSTEM,
        tool_config=tool_config,
    )
