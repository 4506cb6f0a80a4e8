import asyncio
import inspect

import pytest

from manga_memory import Answer, AsyncChat, AsyncMemoryClient, Chat, InvalidInput, SessionIdConflict
from support import claim, transcript


def say(chat, message_id, text, reply="Noted."):
    return chat.answer(message_id, text, lambda _: reply, format="openai")


def test_a_person_takes_over_and_the_customer_follows(local_memory, chat):
    say(chat, "m1", "A person, please")
    cursor = chat.updates()["cursor"]
    handoff = claim(local_memory, chat)
    reply = {"sessionId": chat.session_id, "responseId": "r1", "content": "Here I am."}
    local_memory.as_agent("mutation ($r: ReplyInput!) { reply(input: $r) { sessionId } }", {"r": reply})

    assert say(chat, "m2", "Thanks") == Answer(with_agent=True)
    news = chat.updates(cursor)
    assert (news["status"], news["agentName"]) == ("CLAIMED", "Agent 1")
    assert [turn["content"] for turn in news["turns"]][-2:] == ["Here I am.", "Thanks"]
    assert chat.abandon_handoff(handoff["handoffId"])["outcome"] == "ABANDONED"


def test_a_handoff_that_a_person_closed_is_rated(local_memory, chat):
    handoff_id = claim(local_memory, chat)["handoffId"]
    release = "mutation ($s: ID!, $h: ID!) { releaseHandoff(sessionId: $s, handoffId: $h, outcome: RESOLVED)"
    local_memory.as_agent(release + " { sessionId } }", {"s": chat.session_id, "h": handoff_id})

    assert chat.updates()["asksForRating"]
    rated = chat.rate_handoff(handoff_id, 4, comment="Quick")
    assert (rated["rating"], rated["ratingComment"]) == (4, "Quick")
    assert not chat.updates()["asksForRating"]


def test_state_and_page_context(chat):
    chat.set_state({"cart": "c-1", "coupon": "SPRING", "nested": {"state": "not JSON"}})
    chat.set_state({"coupon": None})
    chat.set_page_context({"path": "/akira"})

    session = chat.session()
    assert session["state"] == {"cart": "c-1", "nested": {"state": "not JSON"}}
    assert session["pageContext"] == {"path": "/akira"}


def test_recall_annotate_and_rewind(local_memory, chat):
    say(chat, "m1", "My order is A-1042")
    say(chat, "m2", "Is Akria in stock?")
    reply_id = chat.updates()["turns"][-1]["responseId"]

    assert chat.recall("A-1042")[0]["content"] == "My order is A-1042"
    assert chat.annotate(reply_id, {"vote": "down"})["annotations"] == {"vote": "down"}
    assert chat.annotate(reply_id, None)["annotations"] is None
    with pytest.raises(InvalidInput, match="names a reply"):
        chat.rewind(reply_id)
    chat.rewind("m2")
    chat.rewind("m2")
    say(chat, "m2", "Is Akira in stock?", "Yes.")
    assert transcript(local_memory, chat)[2:] == [("USER", "Is Akira in stock?"), ("ASSISTANT", "Yes.")]


def test_a_guest_signs_in(local_memory):
    guest = local_memory.client.open()
    guest.start()

    assert local_memory.client.open(guest.session_id, "reader").set_state({"a": 1})["customerId"] == "reader"


@pytest.mark.parametrize("customer_id", [None, "someone-else"])
def test_nobody_else_can_use_a_customers_session(local_memory, chat, customer_id):
    say(chat, "m1", "Mine")
    other = local_memory.client.open(chat.session_id, customer_id)

    for method, *args in [
        (say, other, "m2", "Hello"),
        (other.start,),
        (other.session,),
        (other.set_state, {"a": 1}),
        (other.set_page_context, {}),
        (other.request_handoff, "Help"),
        (other.abandon_handoff, "h"),
        (other.rate_handoff, "h", 5),
        (other.updates,),
        (other.customer_token,),
        (other.recall, "Mine"),
        (other.annotate, "m1", {}),
        (other.rewind, "m1"),
    ]:
        with pytest.raises(SessionIdConflict):
            method(*args)


def test_the_async_chat_has_every_method(local_memory):
    async def token_of_a_new_session():
        chat = AsyncMemoryClient(local_memory.outputs).open()
        await chat.start()
        return await chat.customer_token()

    methods = [name for name in vars(Chat) if not name.startswith("_")]
    assert [name for name in methods if not inspect.iscoroutinefunction(getattr(AsyncChat, name))] == []
    assert set(asyncio.run(token_of_a_new_session())) == {"token", "expiresAt"}


@pytest.mark.parametrize("text", ["", "First, mix"])
def test_a_reply_that_a_filter_stopped_is_an_apology_that_no_prompt_holds(chat, text):
    stopped = {
        "choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": "content_filter"}]
    }
    assert say(chat, "m1", "Rude", stopped).reply == "Sorry, I can't help with that."
    assert say(chat, "m1", "Rude").previous_reply == "Sorry, I can't help with that."

    prompt = str(chat.begin("m2", "Hello", format="openai").prompt)
    assert "Hello" in prompt
    assert "Sorry" not in prompt
