"""A customer's two messages go to handlers in two languages."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import MODEL_ID, REPLY, RESULT, ROOT, serve, transcript, until
from with_boto3 import answer_with_boto3


@pytest.fixture(scope="module")
def typescript_handler(local_memory):
    command = ["node", "--import", "tsx", "python/tests/handler.mjs", local_memory.outputs_path]
    with subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:

        def handle(**message):
            print(json.dumps(message), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield handle


@pytest.mark.parametrize("moment", ["model", "tool"])
@pytest.mark.parametrize("order", [("python", "typescript"), ("typescript", "python")], ids="-".join)
def test_the_tool_runs_once_and_one_reply_covers_both(local_memory, model, typescript_handler, order, moment):
    chat = local_memory.client.open()
    runs, second = [], []

    def deliver(language, message_id, text):
        if language == "python":
            return answer_with_boto3(chat, message_id, text, bedrock, MODEL_ID, stock).reply
        urls = {"modelUrl": model.url, "toolUrl": tool_url}
        return typescript_handler(sessionId=chat.session_id, messageId=message_id, text=text, **urls)

    def write_again(now):
        if now == moment and not second:
            second.append(threads.submit(deliver, order[1], "m2", "Volume 3"))
            until(lambda: ("USER", "Volume 3") in transcript(local_memory, chat))

    def stock(_):
        runs.append(1)
        write_again("tool")
        return RESULT

    bedrock = model.bedrock()
    model.while_thinking = lambda: write_again("model")
    with serve(lambda *_: (200, stock(None))) as tool_url, ThreadPoolExecutor() as threads:
        replies = [deliver(order[0], "m1", "Akira?"), second[0].result()]

    assert len(runs) == 1
    assert replies == [None, REPLY]
    assert transcript(local_memory, chat).count(("ASSISTANT", REPLY)) == 1
    assert any(all(text in json.dumps(r) for text in ("Akira?", "Volume 3", RESULT)) for r in model.requests)
