"""Runs the program against pools on loopback. SLUICE names it, and SLUICE_DEVICE its device."""

import contextlib
import json
import os
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest

SLUICE = os.environ.get("SLUICE", str(Path(__file__).parents[2] / "build" / "sluice"))
DEVICE = os.environ.get("SLUICE_DEVICE", "cpu")
os.environ["XDG_CACHE_HOME"] = str(Path(SLUICE).parent / "test-cache")
# PoCL would compile each kernel a second time, for its block size.
os.environ["POCL_WORK_GROUP_SPECIALIZATION"] = "0"


def until(condition):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


def run(*arguments):
    return subprocess.run([SLUICE, *arguments], capture_output=True, text=True, timeout=90)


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
