import asyncio
import json
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from anthropic.types.parsed_message import ParsedTextBlock
from botocore.exceptions import ClientError
from openai import OpenAI

from manga_memory import Answer, AsyncMemoryClient, File, InvalidInput, MemoryClient, Overtaken, is_lost
from support import MODEL_ID, PNG, REPLY, forward, serve, transcript

PHOTO = [File(PNG, name="cover.png")]
BASE64 = b64encode(PNG).decode()
CONVERSE = {
    "format": "converse",
    "model_id": MODEL_ID,
    "tool_config": {"tools": [{"toolSpec": {"name": "stock"}}]},
}


def calls(*ids, arguments=None):
    uses = [{"toolUse": {"toolUseId": id, "name": "stock", "input": arguments or {}}} for id in ids]
    return {"role": "assistant", "content": uses}


def result(id, *content):
    return {"toolResult": {"toolUseId": id, "content": list(content)}}


def test_saves_what_respond_returns(local_memory, chat, model):
    openai = OpenAI(base_url=model.url, api_key="local")
    text = "在庫は? 😀"

    answer = chat.answer(
        "m1", text, lambda e: openai.chat.completions.create(model="m", **e.prompt), format="openai"
    )

    assert answer == Answer(reply=REPLY)
    assert transcript(local_memory, chat) == [("USER", text), ("ASSISTANT", REPLY)]


def test_a_photo_reaches_each_format_in_its_own_spelling(chat):
    def first_block(format, key="messages", **options):
        prompt = chat.begin("m1", "This one?", format=format, attachments=PHOTO, **options).prompt
        return prompt[key][0]["content"][0]

    assert first_block("converse", model_id=MODEL_ID) == {
        "image": {"format": "png", "source": {"bytes": PNG}}
    }
    assert first_block("anthropic")["source"]["data"] == BASE64
    assert first_block("openai")["image_url"]["url"] == f"data:image/png;base64,{BASE64}"
    assert first_block("responses", "input")["image_url"] == f"data:image/png;base64,{BASE64}"


def test_bytes_in_a_reply_and_a_result_come_back_and_nothing_else_passes_for_a_file(chat):
    exchange = chat.begin("m1", "Show me", **CONVERSE)
    lookalikes = {"a": {"$file": "0"}, "b": {"$file": ["0"]}}
    reply = calls("a", arguments=lookalikes)
    reply["content"].insert(0, {"reasoningContent": {"redactedContent": b"\x00\xff"}})
    image = {"image": {"format": "png", "source": {"bytes": PNG}}}

    exchange.save(reply)
    exchange.save(result("a", image))

    _, call, answer = exchange.prompt["messages"]
    assert call == reply
    assert image in answer["content"][0]["toolResult"]["content"]


def test_a_photo_that_the_provider_refuses_does_not_block_the_chat(chat, model):
    def respond(exchange):
        return model.bedrock().converse(**exchange.prompt)

    model.refusal = (400, {"__type": "ValidationException", "message": "Could not process image"})
    with pytest.raises(ClientError):
        chat.answer("m1", "This one?", respond, format="converse", model_id=MODEL_ID, attachments=PHOTO)
    model.refusal = None

    assert chat.answer("m2", "Hello?", respond, format="converse", model_id=MODEL_ID).reply == REPLY
    assert [BASE64 in json.dumps(request) for request in model.requests] == [True, False]


def test_what_an_sdk_has_parsed_does_not_go_back_to_the_provider(chat):
    text = {"type": "text", "text": '{"copies": 4}'}
    block = ParsedTextBlock[dict](**text, parsed_output={"copies": 4})
    chat.answer(
        "m1",
        "Akira?",
        lambda _: {"type": "message", "role": "assistant", "content": [block]},
        format="anthropic",
    )

    prompt = chat.begin("m2", "Sure?", format="anthropic", cache=False).prompt

    assert prompt["messages"][1]["content"] == [text]


def test_tools_can_save_in_parallel(chat):
    exchange = chat.begin("m1", "All three?", **CONVERSE)
    exchange.save(calls("a", "b", "c"))

    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda id: exchange.save(result(id, {"text": id})), "abc"))

    blocks = exchange.prompt["messages"][-1]["content"]
    assert [b["toolResult"]["content"] for b in blocks if "toolResult" in b] == [
        [{"text": id}] for id in "abc"
    ]


def test_a_later_message_overtakes_an_answer(chat):
    first = chat.begin("m1", "One", format="openai")
    chat.begin("m2", "Two", format="openai")

    with pytest.raises(Overtaken) as caught:
        first.save("Late")
    assert is_lost(caught.value)


def test_new_options_make_the_prompt_afresh_until_the_final_reply(chat):
    exchange = chat.begin("m1", "Hello", format="responses", system="Be brief.")

    exchange.set_options(system="Be kind.")
    assert exchange.prompt["instructions"] == "Be kind."

    exchange.save("Hello!")
    with pytest.raises(RuntimeError, match="no prompt"):
        _ = exchange.prompt


def test_an_async_chat_takes_a_reply_that_needs_no_await(local_memory):
    chat = AsyncMemoryClient(local_memory.outputs).open()

    assert asyncio.run(chat.answer("m1", "Hello", lambda _: "Hi", format="openai")) == Answer(reply="Hi")


def test_a_cancelled_answer_closes_its_calls(local_memory):
    chat = AsyncMemoryClient(local_memory.outputs).open()

    async def cancel_during_the_tool():
        running = asyncio.Event()

        async def respond(exchange):
            await exchange.save(calls("a"))
            running.set()
            await asyncio.Event().wait()

        task = asyncio.create_task(chat.answer("m1", "Akira?", respond, **CONVERSE))
        await asyncio.wait_for(running.wait(), 60)
        task.cancel()
        await task

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cancel_during_the_tool())
    assert [role for role, _ in transcript(local_memory, chat)] == ["USER", "ASSISTANT", "TOOL"]


def test_lost_responses_double_nothing(local_memory):
    sent = []

    def lose_each_first_response(_, headers, body):
        response = forward(local_memory.client.graphql_url, headers, body)
        sent.append(body)
        return response if sent.count(body) > 1 else None

    with serve(lose_each_first_response) as url:
        chat = MemoryClient({**local_memory.outputs, "graphqlUrl": f"{url}/graphql"}).open()
        assert chat.answer("m1", "Hello", lambda _: "Hi", format="openai") == Answer(reply="Hi")

    assert len(sent) == 4
    assert transcript(local_memory, chat) == [("USER", "Hello"), ("ASSISTANT", "Hi")]


@pytest.mark.parametrize(
    ("options", "reply", "cause"),
    [
        ({"format": "gemini"}, "Hi", "format"),
        ({"format": "openai", "temperature": 1}, "Hi", "options"),
        ({"format": "openai", "attachments": [b"secret"]}, "Hi", "File"),
        ({"format": "openai", "metadata": float("nan")}, "Hi", "NaN"),
        ({"format": "openai"}, {"role": "assistant", "content": Decimal(1)}, "Decimal"),
        ({"format": "openai"}, {"secret": "secret"}, "reply"),
    ],
)
def test_bad_input_names_its_cause_and_quotes_no_text(chat, options, reply, cause):
    with pytest.raises(InvalidInput, match=cause) as caught:
        chat.answer("m1", "secret", lambda _: reply, **options)
    assert "secret" not in str(caught.value)


def test_no_repr_holds_text(chat):
    shown = [
        chat.begin("m1", "secret", format="openai"),
        Answer("secret", "secret"),
        File(b"secret", name="secret"),
    ]

    assert "secret" not in repr(shown)
