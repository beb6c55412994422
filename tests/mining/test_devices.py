"""The miner with a GPU that returns an error, hangs, or takes its process down."""

import json
import os
import signal
from pathlib import Path

import pytest
from harness import TIMEOUT, until
from pools import BitcoinPool
from test_monitor import get, status_of

CAUSES = {"error": "OpenCL error -5", "hang": "did not answer", "crash": "ended with signal 9"}


def children_of(process):
    """Returns the ids of the processes that drive the miner's GPUs."""
    found = []
    for status in Path("/proc").glob("[0-9]*/status"):
        try:
            if f"\nPPid:\t{process.pid}\n" in status.read_text():
                found.append(int(status.parent.name))
        except OSError:
            continue
    return found


@pytest.fixture
def rig(breakable_opencl, cleanup, mine):
    def start(devices, *flags):
        # With a mask the miner rolls versions, and PoCL compiles that kernel five times faster.
        pool = cleanup.enter_context(BitcoinPool(difficulty=2**-12, mask=0x1FFFE000))
        flags = ("-u", "w", "--api", 0, "--device-timeout", 4, *flags)
        miner = mine("-a", "sha256d", "-o", pool.url, *flags, devices=devices)
        port = miner.api_port()

        def card(number=0):
            return (status_of(port)["devices"] or [{}] * 2)[number]

        until(lambda: card().get("shares", {}).get("accepted"))
        return pool, miner, card

    return start


def test_the_only_card_is_restarted_after_each_kind_of_fault(rig, tmp_path):
    pool, miner, card = rig("opencl:0")
    for restarts, (fault, cause) in enumerate(CAUSES.items(), 1):
        accepted = card()["shares"]["accepted"]
        (tmp_path / f"{fault}-once").touch()
        assert "; it will be restarted in " in miner.said("warning", cause)
        miner.said("restarted", f"restart {restarts}")
        job = pool.new_job()
        until(lambda job=job: pool.shares_of(job))
        until(lambda before=accepted: card()["shares"]["accepted"] > before)
        until(lambda: len(children_of(miner.process)) == 1)
    until(lambda: (card()["state"], card()["error"]) == ("mining", None))
    assert (
        'sluice_device_restarts_total{device="opencl:0"} 3' in get(miner.api_port(), "/metrics")[1]
    )
    assert len(miner.events("connected")) == 1
    assert pool.bad == []
    shares = miner.stop()["total"]["shares"]
    # A share whose answer comes after the stop counts as stale.
    assert shares["accepted"] <= len(pool.good) <= shares["accepted"] + shares["stale"]


def test_one_card_of_two_is_restarted_alone(rig, tmp_path, monkeypatch):
    monkeypatch.setenv("POCL_DEVICES", "pthread pthread")
    _, miner, card = rig("opencl:0,opencl:1", "-i", "12,14,16")
    until(lambda: card(1)["shares"]["accepted"])
    before = set(children_of(miner.process))
    (tmp_path / "error-once").touch()
    miner.said("restarted", "restart 1")
    assert len(before) == 2
    until(lambda: len(before & set(children_of(miner.process))) == 1)
    miner.said("warning", "given for 3 GPUs, but the miner has 2")


def test_each_gpu_gets_its_own_launch_settings(breakable_opencl, mine, monkeypatch):
    monkeypatch.setenv("POCL_DEVICES", "pthread pthread")
    flags = ("-a", "ethash", "--demo", "--dataset-size", 2**16, "--variant", "x4,unknown")
    miner = mine(*flags, devices="opencl:0,opencl:1")
    assert miner.process.wait(TIMEOUT) == 2
    miner.reader.join()
    assert "opencl:1" in miner.lines[-1] and "'unknown'" in miner.lines[-1]


def test_a_card_that_stays_broken_is_retried_while_the_others_go_on(rig, tmp_path):
    pool, miner, card = rig("opencl:0,cpu")
    (tmp_path / "error").touch()
    miner.said("warning", "restarted in 2 s")
    until(lambda: CAUSES["error"] in (card()["error"] or ""))
    job = pool.new_job()
    until(lambda: pool.shares_of(job))
    (tmp_path / "error").unlink()
    accepted = card()["shares"]["accepted"]
    until(lambda: card()["shares"]["accepted"] > accepted + 2)
    assert pool.bad == []


def test_without_restarts_the_miner_exits_when_its_last_device_fails(rig, tmp_path):
    _, miner, _ = rig("opencl:0", "--no-restart")
    (tmp_path / "error").touch()
    assert miner.process.wait(TIMEOUT) == 3
    miner.said("error", CAUSES["error"])
    assert json.load(miner.process.stdout)["total"]["state"] == "failed"


def test_a_hung_gpus_process_ends_with_a_miner_that_is_killed(rig, tmp_path):
    _, miner, _ = rig("opencl:0")
    (child,) = children_of(miner.process)
    (tmp_path / "hang-once").touch()
    until(lambda: not (tmp_path / "hang-once").exists())
    os.kill(miner.process.pid, signal.SIGKILL)

    def has_ended():
        try:
            return "\nState:\tZ" in Path(f"/proc/{child}/status").read_text()
        except OSError:
            return True

    until(has_ended)


def test_the_miner_stops_while_its_gpu_hangs_in_the_self_test(breakable_opencl, mine):
    (breakable_opencl / "hang-once").touch()
    miner = mine("-a", "sha256d", "--demo", devices="opencl:0")
    until(lambda: not (breakable_opencl / "hang-once").exists())
    assert miner.stop()["total"]["restarts"] == 0
