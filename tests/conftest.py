"""Fixtures: a miner, and a node and a faulty device for it."""

import contextlib
import json
import signal
import subprocess
import threading

import pytest
from faults import wrap_opencl
from harness import DEVICE, SLUICE, until
from litecoin import start_regtest


class Miner:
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
        return until(lambda: [line for line in self.events(kind) if text in line])[0]

    def stop(self):
        """Returns its last status."""
        self.process.send_signal(signal.SIGTERM)
        assert self.process.wait(30) == 130
        self.reader.join()
        return json.load(self.process.stdout)


@pytest.fixture
def cleanup():
    with contextlib.ExitStack() as stack:
        yield stack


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
