"""Each example, with its real library and a model on loopback."""

import asyncio
import json

import boto3
import pytest
from anthropic import AsyncAnthropic
from langchain_core.tools import tool as langchain_tool
from langchain_openai import ChatOpenAI
from openai import OpenAI
from strands import tool as strands_tool
from strands.models import BedrockModel

from manga_memory import Answer, AsyncMemoryClient
from support import KEYS, MODEL_ID, REPLY, RESULT, TOOL_LOOP, claim, transcript
from with_anthropic import answer_with_anthropic
from with_boto3 import answer_with_boto3
from with_langchain import answer_with_langchain
from with_openai import answer_with_openai
from with_strands import answer_with_strands


class Shop:
    def __init__(self, local, chat, model):
        self.local, self.chat, self.model = local, chat, model
        self.stored_at_each_run = []

    def stock(self, title: str) -> str:
        """Says how many copies of a title are in stock."""
        assert title == "Akira"
        self.stored_at_each_run.append(transcript(self.local, self.chat))
        return RESULT

    def boto3(self, *message):
        return answer_with_boto3(self.chat, *message, self.model.bedrock(), MODEL_ID, self.stock)

    def openai(self, *message):
        client = OpenAI(base_url=self.model.url, api_key="local")
        return answer_with_openai(self.chat, *message, client, "mock", self.stock)

    def anthropic(self, *message):
        async def stock(title):
            return self.stock(title)

        async def answer():
            chat = AsyncMemoryClient(self.local.outputs).open(self.chat.session_id, "reader")
            async with AsyncAnthropic(base_url=self.model.url, api_key="local") as client:
                return await answer_with_anthropic(chat, *message, client, "mock", stock)

        return asyncio.run(answer())

    def strands(self, *message):
        session = boto3.Session(**KEYS)
        model = BedrockModel(
            boto_session=session, endpoint_url=self.model.url, model_id=MODEL_ID, streaming=False
        )
        return answer_with_strands(self.chat, *message, model, [strands_tool(self.stock)])

    def langchain(self, *message):
        model = ChatOpenAI(base_url=self.model.url, api_key="local", model="mock")
        return answer_with_langchain(self.chat, *message, model, [langchain_tool(self.stock)])


each_example = pytest.mark.parametrize("example", ["boto3", "openai", "anthropic", "strands", "langchain"])


@pytest.fixture
def shop(local_memory, model):
    return Shop(local_memory, local_memory.client.open(customer_id="reader"), model)


@each_example
def test_stores_a_call_before_its_tool_runs_and_remembers_the_exchange(shop, example):
    answer = getattr(shop, example)

    assert answer("m1", "Akira?") == Answer(reply=REPLY)
    assert answer("m1", "Akira?") == Answer(previous_reply=REPLY)
    assert answer("m2", "Sure?") == Answer(reply=REPLY)

    assert shop.stored_at_each_run == [TOOL_LOOP[:2]]
    assert transcript(shop.local, shop.chat) == [*TOOL_LOOP, ("USER", "Sure?"), ("ASSISTANT", REPLY)]
    last = json.dumps(shop.model.requests[2])
    assert [last.count(text) for text in ("manga shop", "Akira?", RESULT, REPLY, "Sure?")] == [1] * 5


@each_example
def test_each_reply_keeps_its_usage_and_the_trace(shop, example, monkeypatch):
    trace_id = "1-5759e988-bd862e3fe1be46a994272793"
    monkeypatch.setenv("_X_AMZN_TRACE_ID", f"Root={trace_id};Parent=53995c3f42cd8ad8;Sampled=1")
    getattr(shop, example)("m1", "Akira?")

    query = """query ($id: ID!) { turns(sessionId: $id, role: ASSISTANT, consistent: true) {
      items { traceId usage { model inputTokens outputTokens cacheReadTokens } } } }"""
    replies = shop.local.client.graphql(query, {"id": shop.chat.session_id})["turns"]["items"]
    model = MODEL_ID if example in ("boto3", "strands") else "mock"
    usage = {"model": model, "inputTokens": 100, "outputTokens": 5, "cacheReadTokens": 90}
    assert replies == [{"traceId": trace_id, "usage": usage}] * 2


@each_example
def test_runs_no_tool_once_a_person_has_taken_over(shop, example):
    shop.model.while_thinking = lambda: claim(shop.local, shop.chat)

    assert getattr(shop, example)("m1", "Akira?") == Answer(with_agent=True)
    assert shop.stored_at_each_run == []


def test_signed_reasoning_goes_back_as_it_came(shop):
    shop.anthropic("m1", "Akira?")

    thinking, call = shop.model.requests[1]["messages"][1]["content"]
    assert thinking == {"type": "thinking", "thinking": "I should look.", "signature": "signed"}
    assert set(call) == {"type", "id", "name", "input"}
