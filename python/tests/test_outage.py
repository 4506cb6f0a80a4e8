import subprocess
from contextlib import contextmanager, suppress
from threading import Event

from manga_memory import SessionNotFound
from manga_memory.testing import start_local
from support import MODEL_ID, REPLY, RESULT, ROOT, TOOL_LOOP, forward, serve, transcript, until
from with_boto3 import answer_with_boto3

ENGINE = """const engine = require("dynalite")({ createTableMs: 0, updateTableMs: 0 });
engine.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${engine.address().port}`));"""


@contextmanager
def dynamodb(is_down):
    """The local stack's engine, behind a proxy that fails every call while `is_down` is set."""
    with subprocess.Popen(["node", "-e", ENGINE], cwd=ROOT, stdout=subprocess.PIPE, text=True) as engine:
        try:
            url = engine.stdout.readline().strip()
            failure = (500, {"__type": "com.amazonaws.dynamodb.v20120810#InternalServerError"})
            with serve(lambda _, *request: failure if is_down.is_set() else forward(url, *request)) as proxy:
                yield proxy
        finally:
            engine.terminate()


def test_a_tool_loop_goes_on_while_dynamodb_is_down_and_nothing_is_lost(model):
    is_down = Event()
    runs = []

    def stock(title):
        runs.append(title)
        return RESULT

    def has_caught_up():
        with suppress(SessionNotFound):
            return len(transcript(local, chat)) >= len(TOOL_LOOP)

    with dynamodb(is_down) as endpoint, start_local("--dynamodb-endpoint", endpoint) as local:
        chat = local.client.open(customer_id="reader")
        is_down.set()
        answer = answer_with_boto3(chat, "m1", "Akira?", model.bedrock(), MODEL_ID, stock)
        is_down.clear()

        assert (answer.reply, runs) == (REPLY, ["Akira"])
        assert answer.notice
        until(has_caught_up)
        assert transcript(local, chat) == TOOL_LOOP
