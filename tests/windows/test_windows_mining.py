"""The miner, its status port, and its trust in Windows's certificate store."""

import contextlib
import json
import os
import shutil
import signal
import socket
import ssl
import urllib.request
from pathlib import Path

from harness import until
from pools import BitcoinPool
from wine import PYTHON, UNUSUAL_NAME, finish, run, start, windows_path

MINE = ("mine", "-a", "sha256d", "-d", "cpu", "--threads", 1, "--json")
TRUST = """
import ctypes, sys
certificate = bytes.fromhex(sys.argv[1])
add = ctypes.windll.crypt32.CertAddEncodedCertificateToSystemStoreW
sys.exit(not add("ROOT", certificate, len(certificate)))
"""


def first_event(miner, *kinds):
    events = (json.loads(line) for line in miner.stderr if line.startswith(b"{"))
    return next(event for event in events if event["event"] in kinds)


def test_the_demo_pool_accepts_shares_and_the_status_port_is_not_shared(sluice, cleanup):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = (sluice, *MINE, "--demo", "--api", port, "--time-limit", 120)
    miner = start(*command)
    cleanup.callback(miner.kill)
    first_event(miner, "accepted")
    local = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    address = f"http://127.0.0.1:{port}/status.json"
    until(lambda: json.load(local.open(address))["total"]["shares"]["accepted"] > 0)
    assert "cannot listen" in run(*command).stderr
    miner.send_signal(signal.SIGINT)
    outcome = finish(miner)
    assert outcome.returncode == 130
    assert json.loads(outcome.stdout)["total"]["shares"]["rejected"] == 0


def test_a_gpu_whose_process_ends_is_restarted_in_a_new_one(sluice, cleanup):
    pool = cleanup.enter_context(BitcoinPool(difficulty=2**-12, mask=0x1FFFE000))
    flags = ("-a", "sha256d", "-d", "opencl", "--untuned", "--json", "-o", pool.url, "-u", "w")
    # The mark lets the test find the processes that it has started, as Wine detaches them.
    mark = f"SLUICE_TEST_MINER={pool.port}".encode()
    miner = start(sluice, "mine", *flags, "--time-limit", 170, SLUICE_TEST_MINER=str(pool.port))
    cleanup.callback(miner.kill)

    def device_processes():
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                is_ours = mark in (folder / "environ").read_bytes().split(b"\0")
                if is_ours and b"--serve-device" in (folder / "cmdline").read_bytes():
                    found.append(int(folder.name))
        return found

    first_event(miner, "accepted")
    (child,) = device_processes()
    os.kill(child, signal.SIGKILL)
    assert "the process that drives it ended" in first_event(miner, "warning")["text"]
    first_event(miner, "restarted")
    job = pool.new_job()
    until(lambda: pool.shares_of(job))
    miner.send_signal(signal.SIGINT)
    total = json.loads(finish(miner).stdout)["total"]
    assert (total["restarts"], pool.bad) == (1, [])
    shares = total["shares"]
    assert shares["accepted"] <= len(pool.good) <= shares["accepted"] + shares["stale"]
    until(lambda: not device_processes())


def test_a_pool_is_trusted_once_its_certificate_is_in_the_store(sluice, cleanup, certificate):
    def first_outcome(*flags):
        pool = cleanup.enter_context(BitcoinPool(tls=certificate.context))
        login = ("-o", f"stratum+tls://127.0.0.1:{pool.port}", "-u", "wallet", "--time-limit", 120)
        miner = start(sluice, *MINE, *login, *flags, SSL_CERT_FILE="", SSL_CERT_DIR="")
        cleanup.callback(lambda: (miner.kill(), finish(miner)))
        return first_event(miner, "accepted", "disconnected"), pool

    refusal, pool = first_outcome()
    assert "self-signed certificate" in refusal["text"] and not pool.calls
    named = shutil.copy(certificate.path, certificate.path.with_name(UNUSUAL_NAME))
    assert first_outcome("--tls-ca", windows_path(named))[0]["event"] == "accepted"
    added = run(PYTHON, "-c", TRUST, ssl.PEM_cert_to_DER_cert(certificate.path.read_text()).hex())
    assert added.returncode == 0, added.stderr
    event, pool = first_outcome()
    assert event["event"] == "accepted" and pool.good, event
