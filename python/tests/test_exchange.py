import asyncio
import json
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from anthropic.types.parsed_message import ParsedTextBlock
from botocore.exceptions import ClientError
from botocore.httpsession import URLLib3Session
from openai import OpenAI
from openai.types.chat import ChatCompletionMessage
from pydantic import BaseModel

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


def test_a_tools_own_model_keeps_its_defaults_and_an_sdks_does_not(chat):
    class Order(BaseModel):
        id: int
        status: str = "open"

    exchange = chat.begin("m1", "My order?", **CONVERSE)
    exchange.save([calls("a"), result("a", {"json": Order(id=7)})])
    blocks = exchange.prompt["messages"][-1]["content"]
    assert blocks[0]["toolResult"]["content"] == [{"json": {"id": 7, "status": "open"}}]

    call = {"id": "b", "type": "function", "function": {"name": "stock", "arguments": "{}"}}
    message = {"role": "assistant", "content": "Wait.", "reasoning_content": "Look.", "tool_calls": [call]}
    exchange = chat.begin("m2", "Sure?", format="openai")
    exchange.save(ChatCompletionMessage(**message))
    assert exchange.prompt["messages"][-2] == message


def test_a_long_integer_is_exact_or_refused(local_memory, chat):
    long = 1234567890123456789
    tools = {"tools": [{"toolSpec": {"name": "stock", "inputSchema": {"json": {"enum": [long]}}}}]}
    exchange = chat.begin("m1", "Akira?", format="converse", tool_config=tools)
    exchange.save(calls("a", arguments={"id": long}))

    assert exchange.prompt["toolConfig"] == tools
    assert exchange.prompt["messages"][1]["content"][0]["toolUse"]["input"] == {"id": str(long)}
    assert chat.set_state({"id": 2**53 - 1})["state"] == {"id": 2**53 - 1}
    for refused in (
        local_memory.client.open(customer_id=long).start,
        lambda: chat.begin(long, "Hello", format="openai"),
        lambda: chat.set_state({"order": {"id": -long}}),
        lambda: exchange.save("Done.", metadata={"id": long}),
    ):
        with pytest.raises(InvalidInput, match="as a str"):
            refused()


def test_tools_can_save_in_parallel(chat):
    exchange = chat.begin("m1", "All three?", **CONVERSE)
    exchange.save(calls("a", "b", "c"))

    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda id: exchange.save(result(id, {"text": id})), "abc"))

    blocks = exchange.prompt["messages"][-1]["content"]
    assert [b["toolResult"]["content"] for b in blocks if "toolResult" in b] == [
        [{"text": id}] for id in "abc"
    ]


def test_text_ahead_of_a_call_is_not_taken_for_the_final_reply(chat):
    def respond(exchange):
        for step in ("Let me look.", calls("a"), result("a", {"text": "4"})):
            exchange.save(step)
        return REPLY

    assert chat.answer("m1", "Akira?", respond, **CONVERSE) == Answer(reply=REPLY)


def test_an_apology_can_follow_a_prompt_that_is_too_large(local_memory, chat):
    def respond(exchange):
        # Each quote takes four bytes in the response.
        work = [step for id in "abcdefgh" for step in (calls(id), result(id, {"text": '"' * 65_000}))]
        with pytest.raises(InvalidInput, match="5 MB"):
            exchange.save([*work, calls("last")])
        return "Sorry."

    assert chat.answer("m1", "All?", respond, system="x" * 3_000_000, **CONVERSE) == Answer(reply="Sorry.")
    roles = [role for role, _ in transcript(local_memory, chat)]
    assert roles == ["USER", *["ASSISTANT", "TOOL"] * 9, "ASSISTANT"]


def test_a_tool_loop_downloads_each_file_once(chat, monkeypatch):
    methods, send = [], URLLib3Session.send
    monkeypatch.setattr(
        URLLib3Session, "send", lambda pool, request: methods.append(request.method) or send(pool, request)
    )
    files = [*PHOTO, File(PNG + b"back")]

    exchange = chat.begin("m1", "These?", attachments=files, **CONVERSE)
    exchange.save(calls("a"))

    blocks = exchange.prompt["messages"][0]["content"]
    assert [block["image"]["source"]["bytes"] for block in blocks[:2]] == [file.data for file in files]
    assert methods.count("GET") == 2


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


def test_a_respond_that_throws_closes_its_calls_and_a_redelivery_answers(local_memory, chat):
    def respond(exchange):
        exchange.save(calls("a"))
        raise KeyError("title")

    with pytest.raises(KeyError):
        chat.answer("m1", "Akira?", respond, **CONVERSE)

    assert [role for role, _ in transcript(local_memory, chat)] == ["USER", "ASSISTANT", "TOOL"]
    assert chat.answer("m1", "Akira?", lambda _: REPLY, **CONVERSE) == Answer(reply=REPLY)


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
        ({"format": "openai", "wait_ms": "secret"}, "Hi", "waitMs"),
        ({"format": "converse", "tool_config": [{"toolSpec": {"name": "secret"}}]}, "Hi", "toolConfig"),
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
