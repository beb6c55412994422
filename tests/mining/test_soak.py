"""A miner under a flood of jobs, and under a mix of all the faults that it should heal."""

import contextlib
import os
import re
import socket
import subprocess
import threading
import time
from pathlib import Path

from faults import wrap_opencl
from harness import SLUICE, SOAK, until
from pools import BitcoinPool, SickPool, target_of
from test_monitor import status_of

JOBS, DISCONNECTS = (100_000, 1000) if SOAK else (2000, 20)
# The mixed soak lasts this long. At an hour, the miner's timeouts are its defaults.
SECONDS = float(os.environ.get("SLUICE_SOAK_SECONDS", 3600)) if SOAK else 0


def usage_of(process):
    """Returns the process's resident memory in KiB, and its number of open descriptors."""
    resident = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * 4
    return resident, len(os.listdir(f"/proc/{process.pid}/fd"))


def test_nothing_leaks_and_no_share_is_bad(breakable_opencl, cleanup, mine):
    pool = cleanup.enter_context(BitcoinPool(difficulty=2**-16, mask=0x1FFFE000))
    # The miner waits after the last pool of its list, so a long list keeps reconnections quick.
    flags = [*["-o", pool.url] * 50, "-u", "w", "--failback", 100_000, "--api", 0]
    miner = mine("-a", "sha256d", *flags, devices="opencl:0,cpu")
    port = miner.api_port()

    def card():
        return (status_of(port)["devices"] or [{}])[0]

    until(lambda: card().get("shares", {}).get("accepted"))
    usage = []
    for turn in range(DISCONNECTS):
        if turn == DISCONNECTS // 10:
            (breakable_opencl / "error").touch()
        with socket.create_connection(("127.0.0.1", port)) as slow_client:
            slow_client.sendall(b"GET /metrics HT")
            for number in range(JOBS // DISCONNECTS):
                job = pool.new_job(clean=number % 3 != 0)
            until(lambda job=job: pool.shares_of(job))
            usage.append(usage_of(miner.process))
            jobs = len(pool.jobs)
            pool.hang_up()
            until(lambda jobs=jobs: len(pool.jobs) > jobs)

    until(lambda: card()["state"] == "failed")
    miner.stop()
    print(
        len(pool.jobs),
        "jobs;",
        len(pool.good),
        "shares; KiB and descriptors:",
        usage[:: DISCONNECTS // 10],
    )
    assert pool.bad == []
    assert len({header for _, header in pool.good}) == len(pool.good)
    settled, last = usage[DISCONNECTS // 4], usage[-1]
    assert last[0] < settled[0] + 8192
    assert last[1] < settled[1] + 5


def send_jobs(pool, interval, stop):
    """Between two jobs the difficulty rises, which the long soak enforces on the current job."""
    while not stop.wait(interval / 3):
        with contextlib.suppress(OSError, AttributeError, KeyError):
            with pool.lock:
                job = str(len(pool.jobs) - 1)
                pool.notify("mining.set_difficulty", 1.25 * pool.difficulty)
            stop.wait(interval / 3)
            if SOAK:
                pool.jobs[job] = (*pool.jobs[job][:3], target_of(1.25 * pool.difficulty))
            stop.wait(interval / 3)
            # The new job comes with the usual difficulty, which applies at once too.
            pool.jobs[job] = (*pool.jobs[job][:3], target_of(pool.difficulty))
            pool.new_job(clean=False)


def test_a_rig_heals_from_a_mix_of_faults(cleanup, tmp_path, monkeypatch):
    """An undisturbed rig runs alongside. Both have two GPUs that are slowed to a fixed rate."""
    scale = max(SECONDS / 3600, 0.01)
    settings = {"difficulty": 2**-22 * max(4 * scale, 0.25), "mask": 0x1FFFE000}
    first, backup, steady = (
        cleanup.enter_context(SickPool(extranonce=f"0{n}", **settings)) for n in range(3)
    )
    monkeypatch.setenv("POCL_DEVICES", "pthread pthread")

    def start(name, *pools):
        (folder := tmp_path / name).mkdir()
        (wrap_opencl(folder, monkeypatch) / "slow").touch()
        flags = ["-a", "sha256d", "-u", "w", "-d", "opencl:0,opencl:1", "-i", 10, "--untuned"]
        flags += [word for pool in pools for word in ("-o", pool.url)]
        flags += ["--failback", 30 * scale, "--response-timeout", max(10 * scale, 0.5)]
        flags += ["--device-timeout", max(10 * scale, 4), "--api", 0, "--log-file", folder / "log"]
        # Nothing reads the pipe.
        command = [SLUICE, "mine", *map(str, flags)]
        process = cleanup.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE))
        cleanup.callback(process.kill)
        until((folder / "log").exists)
        port = int(until(lambda: re.search(r":(\d+)/", (folder / "log").read_text()))[1])
        until(
            lambda: sum(card["shares"]["accepted"] > 0 for card in status_of(port)["devices"]) == 2
        )
        return process, port

    miner, port = start("disturbed", first, backup)
    if SOAK:
        start("undisturbed", steady)
    stop = threading.Event()
    cleanup.callback(stop.set)
    for pool in (first, backup, steady):
        threading.Thread(target=send_jobs, args=[pool, 30 * scale, stop]).start()

    def wait_for_shares(pool):
        count = len(pool.good)
        deadline = time.monotonic() + 2000 * scale
        while len(pool.good) == count and time.monotonic() < deadline:
            time.sleep(0.05)
        until(lambda: len(pool.good) > count + 10)

    def wait_until(fraction):
        time.sleep(max(0, began + SECONDS * fraction - time.monotonic()))

    began, usage = time.monotonic(), []
    before = len(first.good) + len(backup.good), len(steady.good)
    faults = [("mute", "error"), ("rejects", "hang"), ("redirects", "crash"), ("hangs up", "error")]
    for phase, (sickness, device_fault) in enumerate(faults):
        first.sickness = sickness
        wait_for_shares(backup)
        (tmp_path / "disturbed" / f"{device_fault}-once").touch()
        until(lambda count=phase: status_of(port)["total"]["restarts"] > count)
        wait_until((phase + 0.2) / 4)
        backup.hang_up()
        wait_for_shares(backup)
        wait_until((phase + 0.45) / 4)
        first.sickness = None
        wait_for_shares(first)
        wait_until((phase + 1) / 4)
        usage.append(usage_of(miner))

    delivered = len(first.good) + len(backup.good) - before[0]
    expected = len(steady.good) - before[1]
    print(
        f"{delivered} of {expected} shares in {time.monotonic() - began:.0f} s; KiB and fds:", usage
    )
    until(lambda: {card["state"] for card in status_of(port)["devices"]} == {"mining"})
    assert first.bad == backup.bad == []
    assert usage[-1][0] < usage[0][0] + 4096
    assert usage[-1][1] < usage[0][1] + 5
    if SOAK:
        assert status_of(port)["dropped_log_lines"] > 0
        assert delivered >= 0.95 * expected
