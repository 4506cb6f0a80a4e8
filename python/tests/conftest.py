import os
from uuid import uuid4

import pytest

from support import ROOT, MockModel, serve

pytest_plugins = ["manga_memory.testing"]

# No client may find a real account or reach beyond this machine.
for name in list(os.environ):
    if name.startswith(
        ("AWS_", "MANGA_MEMORY_", "OPENAI_", "ANTHROPIC_", "LANGCHAIN_", "LANGSMITH_", "OTEL_")
    ):
        del os.environ[name]
os.environ.update(
    AWS_CONFIG_FILE=os.devnull,
    AWS_SHARED_CREDENTIALS_FILE=os.devnull,
    AWS_EC2_METADATA_DISABLED="true",
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED="true",
    CDK_DISABLE_CLI_TELEMETRY="true",
    LANGSMITH_TRACING="false",
    OTEL_SDK_DISABLED="true",
    MANGA_MEMORY_CLONE=str(ROOT),
)


@pytest.fixture
def chat(local_memory):
    return local_memory.client.open(customer_id=str(uuid4()))


@pytest.fixture
def model():
    model = MockModel()
    with serve(model.handle) as model.url:
        yield model
