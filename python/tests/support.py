import json
import threading
import time
from base64 import b64decode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from uuid import uuid4

import boto3
import urllib3

ROOT = Path(__file__).parents[2]
MODEL_ID = "us.anthropic.claude-sonnet-4-5-20250929-v1:0"
KEYS = {"aws_access_key_id": "local", "aws_secret_access_key": "local", "region_name": "us-east-1"}
PNG = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)

RESULT = "4 copies"
REPLY = "We have four."
TOOL_LOOP = [("USER", "Akira?"), ("ASSISTANT", "stock"), ("TOOL", RESULT), ("ASSISTANT", REPLY)]


@contextmanager
def serve(handle, tls=None):
    """Gives a loopback URL. `handle(path, headers, body)` gives a status and a body, or None to hang up."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            answer = handle(self.path, self.headers, self.rfile.read(int(self.headers["content-length"])))
            if answer:
                status, body = answer
                data = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                self.send_header("content-type", "application/json")
                self.send_header("content-length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

        def do_CONNECT(self):
            handle(self.path, self.headers, None)
            self.send_error(502)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def forward(url, headers, body):
    response = urllib3.request("POST", url, headers=dict(headers), body=body, retries=False, timeout=60)
    return response.status, response.data


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.05)


def transcript(local, chat):
    """Each turn's role, with its text or its tool's name. Turns that were set aside are left out."""
    query = """query ($id: ID!) { turns(sessionId: $id, consistent: true) {
      items { role content superseded toolCalls { name } } } }"""
    turns = local.client.graphql(query, {"id": chat.session_id})["turns"]["items"]
    return [(t["role"], t["content"] or t["toolCalls"][0]["name"]) for t in turns if not t["superseded"]]


def claim(local, chat):
    handoff = chat.request_handoff("Asked for a person")
    local.as_agent(
        "mutation ($id: ID!) { claimHandoff(sessionId: $id) { sessionId } }", {"id": chat.session_id}
    )
    return handoff


class MockModel:
    """Speaks four APIs. If it has tools it calls `stock`, unless its prompt has the result."""

    url = ""

    def __init__(self):
        self.requests = []
        self.while_thinking = lambda: None
        self.refusal = None

    def bedrock(self):
        return boto3.client("bedrock-runtime", endpoint_url=self.url, **KEYS)

    def handle(self, path, _, body):
        request = json.loads(body)
        self.requests.append(request)
        self.while_thinking()
        if self.refusal:
            return self.refusal
        has_tools = "tools" in request or "toolConfig" in request
        call_id = f"call_{uuid4().hex}" if has_tools and RESULT.encode() not in body else None
        return 200, getattr(self, path.rsplit("/", 1)[1])(call_id)

    def converse(self, call_id):
        call = {"toolUse": {"toolUseId": call_id, "name": "stock", "input": {"title": "Akira"}}}
        return {
            "output": {"message": {"role": "assistant", "content": [call if call_id else {"text": REPLY}]}},
            "stopReason": "tool_use" if call_id else "end_turn",
            "usage": {"inputTokens": 10, "outputTokens": 5, "totalTokens": 105, "cacheReadInputTokens": 90},
            "metrics": {"latencyMs": 1},
        }

    def messages(self, call_id):
        thinking = {"type": "thinking", "thinking": "I should look.", "signature": "signed"}
        call = {"type": "tool_use", "id": call_id, "name": "stock", "input": {"title": "Akira"}}
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": "mock",
            "content": [thinking, call] if call_id else [{"type": "text", "text": REPLY}],
            "stop_reason": "tool_use" if call_id else "end_turn",
            "usage": {"input_tokens": 10, "output_tokens": 5, "cache_read_input_tokens": 90},
        }

    def completions(self, call_id):
        function = {"name": "stock", "arguments": '{"title":"Akira"}'}
        call = {"content": None, "tool_calls": [{"id": call_id, "type": "function", "function": function}]}
        message = {"role": "assistant", **(call if call_id else {"content": REPLY})}
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if call_id else "stop"}
        usage = {"prompt_tokens": 100, "completion_tokens": 5, "prompt_tokens_details": {"cached_tokens": 90}}
        labels = {"id": f"c_{uuid4().hex}", "object": "chat.completion", "model": "mock"}
        return {**labels, "choices": [choice], "usage": usage}

    def responses(self, call_id):
        call = {
            "type": "function_call",
            "call_id": call_id,
            "name": "stock",
            "arguments": '{"title":"Akira"}',
        }
        text = {"type": "output_text", "text": REPLY, "annotations": []}
        message = {"type": "message", "id": "msg_1", "role": "assistant", "content": [text]}
        item = {**(call if call_id else message), "status": "completed"}
        usage = {"input_tokens": 100, "output_tokens": 5, "input_tokens_details": {"cached_tokens": 90}}
        labels = {"id": "resp_1", "object": "response", "model": "mock", "status": "completed"}
        return {**labels, "output": [item], "usage": usage}
