from collections.abc import Callable, Mapping
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import ModelRequest, ModelResponse, wrap_model_call, wrap_tool_call
from langchain.tools.tool_node import ToolCallRequest
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage, convert_to_messages, convert_to_openai_messages
from langchain_core.tools import BaseTool

from manga_memory import Answer, Chat, Exchange

SYSTEM = "You help the customers of a manga shop."


def as_completion(reply: AIMessage) -> dict[str, Any]:
    """OpenAI's message has no place for the model or the usage, and its completion has."""
    counts: Mapping[str, Any] = reply.usage_metadata or {}
    cache = counts.get("input_token_details", {})
    usage = {
        "prompt_tokens": counts.get("input_tokens"),
        "completion_tokens": counts.get("output_tokens"),
        "prompt_tokens_details": {
            "cached_tokens": cache.get("cache_read"),
            "cache_write_tokens": cache.get("cache_creation"),
        },
    }
    choice = {"message": convert_to_openai_messages(reply)}
    return {"choices": [choice], "model": reply.response_metadata.get("model_name"), "usage": usage}


def answer_with_langchain(
    chat: Chat, message_id: str, text: str, model: BaseChatModel, tools: list[BaseTool]
) -> Answer:
    def respond(exchange: Exchange) -> None:
        # A call is saved before its tool runs, and an error from here stops the tool.
        @wrap_model_call
        def save_reply(request: ModelRequest, call: Callable[[ModelRequest], ModelResponse]) -> ModelResponse:
            response = call(request.override(messages=convert_to_messages(exchange.prompt["messages"])))
            exchange.save([as_completion(reply) for reply in response.result if isinstance(reply, AIMessage)])
            return response

        @wrap_tool_call
        def save_result(
            request: ToolCallRequest, run: Callable[[ToolCallRequest], ToolMessage]
        ) -> ToolMessage:
            result = run(request)
            exchange.save(convert_to_openai_messages(result))
            return result

        agent = create_agent(model, tools, middleware=[save_reply, save_result])
        agent.invoke({"messages": exchange.prompt["messages"]})

    # LangChain reads OpenAI's messages for a model of any provider.
    return chat.answer(message_id, text, respond, format="openai", system=SYSTEM)
