"""The settings of a company's network, which the client reads as botocore does."""

import ssl
import subprocess

import pytest
from botocore.credentials import Credentials

from manga_memory import MemoryClient, Unavailable
from support import serve

STARTED = (200, {"data": {"startSession": {"turnCount": 0}}})


def start(api):
    outputs = {"graphqlUrl": api, "region": "us-east-1"}
    return MemoryClient(outputs, credentials=Credentials("local", "local"), max_attempts=1).open().start()


@pytest.fixture
def private_api(tmp_path, monkeypatch):
    """An API whose certificate only the file `tmp_path / "ca.pem"` vouches for."""
    for name in ("https_proxy", "HTTPS_PROXY", "no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    command = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out ca.pem -subj /CN=shop"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command.split(), *names], cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "ca.pem", tmp_path / "key.pem")
    with serve(lambda *_: STARTED, tls) as api:
        yield api


def test_trusts_a_certificate_only_with_the_ca_bundle(private_api, tmp_path, monkeypatch):
    with pytest.raises(Unavailable, match="SSLError"):
        start(private_api)

    monkeypatch.setenv("AWS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    assert start(private_api)["turnCount"] == 0


def test_goes_through_the_proxy_unless_no_proxy_names_the_host(private_api, tmp_path, monkeypatch):
    monkeypatch.setenv("AWS_CA_BUNDLE", str(tmp_path / "ca.pem"))
    tunnels = []
    with serve(lambda target, *_: tunnels.append(target)) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy)
        with pytest.raises(Unavailable, match="Proxy"):
            start(private_api)

        monkeypatch.setenv("NO_PROXY", "localhost,127.0.0.1")
        assert start(private_api)["turnCount"] == 0

    assert tunnels == [private_api.removeprefix("https://")]
