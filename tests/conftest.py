"""The pytest fixtures that the suites share, such as a miner, a node and a device that can fail."""

import contextlib
import json
import os
import signal
import ssl
import subprocess
import threading
from types import SimpleNamespace

import pytest
from faults import wrap_opencl
from harness import DEVICE, SLUICE, need_device, until
from litecoin import start_regtest


class Miner:
    """A running `sluice mine`, whose log is collected as it is written."""

    def __init__(self, arguments, devices):
        self.process = subprocess.Popen(
            [SLUICE, "mine", "--json", "-d", devices, "--threads", "1", "--untuned", *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.lines = []
        self.reader = threading.Thread(target=lambda: self.lines.extend(self.process.stderr))
        self.reader.start()

    def events(self, kind):
        events = [json.loads(line) for line in list(self.lines) if line.startswith("{")]
        return [event["text"] for event in events if event["event"] == kind]

    def said(self, kind, text):
        """Waits for an event of this kind that contains the text, and returns its whole text."""
        return until(lambda: [line for line in self.events(kind) if text in line])[0]

    def api_port(self):
        return int(self.said("listening", "http://").split(":")[-1].strip("/"))

    def stop(self):
        """Stops the miner as a service manager would, and returns its last status."""
        self.process.send_signal(signal.SIGTERM)
        assert self.process.wait(30) == 130
        self.reader.join()
        return json.load(self.process.stdout)


@pytest.fixture(scope="session")
def sanitizer_logs(tmp_path_factory):
    """The folder in which programs that were built with a sanitizer write its reports."""
    folder = tmp_path_factory.mktemp("sanitizer")
    for name in ("ASAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS"):
        os.environ[name] = f"{os.environ.get(name, '')} log_path={folder}/report"
    return folder


@pytest.fixture(autouse=True)
def no_sanitizer_report(sanitizer_logs):
    """Fails the test on any report, even from a process whose exit status is never checked."""
    yield
    reports = ""
    for path in sanitizer_logs.iterdir():
        reports += path.read_text()
        path.unlink()
    if reports:
        pytest.fail(reports, pytrace=False)


@pytest.fixture
def cleanup():
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def certificate(tmp_path):
    """The path of a self-signed certificate for 127.0.0.1, and a server's context that has it."""
    path, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=pool"]
        + ["-addext", "subjectAltName=IP:127.0.0.1", "-out", path, "-keyout", key],
        check=True,
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path, key)
    return SimpleNamespace(path=path, context=context)


@pytest.fixture
def mine(cleanup):
    def start(*arguments, devices=DEVICE):
        miner = Miner([str(argument) for argument in arguments], devices)
        cleanup.callback(lambda: (miner.process.kill(), print(*miner.lines[:30])))
        return miner

    return start


@pytest.fixture
def litecoin(cleanup, tmp_path):
    return start_regtest(cleanup, tmp_path)


@pytest.fixture
def breakable_opencl(tmp_path, monkeypatch):
    return wrap_opencl(tmp_path, monkeypatch)


@pytest.fixture
def device(request):
    """The back end that an indirect parameter names. The test ends if it has no device."""
    need_device(request.param)
    return request.param


@pytest.fixture
def file(tmp_path):
    """Saves the source of a user's function, and returns its path."""

    def write(source):
        (tmp_path / "mine.c").write_bytes(source.encode() if isinstance(source, str) else source)
        return tmp_path / "mine.c"

    return write
