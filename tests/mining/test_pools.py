"""End-to-end tests of each dialect, and of the faults that pools have."""

import contextlib
import hashlib
import json
import ssl
from pathlib import Path

import pytest
from harness import DEVICE, run, until
from pools import (
    BitcoinPool,
    DagPool,
    EthereumStratumPool,
    EthProxyPool,
    KawpowPool,
    sha256d,
    target_of,
)

LOGIN = ("-u", "wallet.rig", "-p", "hunter2")


def follows_a_new_job(pool):
    job = pool.new_job()
    until(lambda: pool.shares_of(job) >= 3)
    assert pool.bad == []


@pytest.fixture
def bitcoin(cleanup, mine):
    def start(*flags, kind=BitcoinPool, **settings):
        pool = cleanup.enter_context(kind(**settings))
        miner = mine("-a", "sha256d", "-o", pool.url, *LOGIN, *flags)
        until(lambda: pool.good)
        return pool, miner

    return start


@pytest.mark.parametrize("size", [2, 3, 4, 8])
def test_stratum_with_each_size_of_extranonce(bitcoin, size):
    pool, miner = bitcoin(size=size)
    pool.extranonce, pool.difficulty = "abcd", 2**-13
    pool.notify("mining.set_extranonce", pool.extranonce, size)
    follows_a_new_job(pool)
    miner.said("accepted", "")
    shares = miner.stop()["total"]["shares"]
    assert 0 < shares["accepted"] <= len(pool.good) <= shares["accepted"] + shares["stale"]
    assert shares["found"] == shares["accepted"] + shares["stale"]


@pytest.mark.parametrize("mask", [0x1FFFE000, 0x00006000])
def test_version_rolling(bitcoin, mask):
    pool, _ = bitcoin(mask=mask)
    until(lambda: len({header[:4] for _, header in list(pool.good)}) >= 4)
    follows_a_new_job(pool)


def test_a_higher_difficulty_applies_at_once_and_a_lower_one_with_the_next_job(bitcoin):
    pool, miner = bitcoin(difficulty=2**-19)
    harder = target_of(pool.difficulty * 4)

    def easier_shares(start):
        hashes = (int.from_bytes(sha256d(share), "little") for _, share in pool.good[start:])
        return [value for value in hashes if value > harder]

    pool.notify("mining.set_difficulty", pool.difficulty * 4)
    miner.said("difficulty", "7.629e-06")
    # Up to 64 shares may have been on their way.
    sent = len(pool.good) + 64
    until(lambda: len(pool.good) > sent + 40)
    assert easier_shares(sent) == []
    # The miner goes back to the job's own difficulty. The pool would reject any share below that.
    pool.notify("mining.set_difficulty", pool.difficulty / 4)
    miner.said("difficulty", "4.768e-07")
    until(lambda: len(easier_shares(sent)) > 30)
    assert pool.bad == []


def test_a_stream_of_clean_jobs_reports_its_delay(bitcoin):
    pool, miner = bitcoin()
    for _ in range(10):
        follows_a_new_job(pool)
    status = miner.stop()
    assert status["jobs"] == 11
    assert status["switch_delay_p99"] > 0


def test_a_miner_with_no_pool_sleeps(bitcoin):
    pool, miner = bitcoin()
    pool.close()
    until(lambda: len(miner.events("disconnected")) >= 2)

    def states():
        threads = Path(f"/proc/{miner.process.pid}/task").iterdir()
        with contextlib.suppress(OSError):  # A thread may end while this looks at it.
            return {(thread / "stat").read_text().split()[2] for thread in threads}

    assert until(lambda: states() == {"S"})


def test_the_latest_epoch_is_mined_after_changes_during_a_dag_build(cleanup, mine):
    class AcceptsAll(EthereumStratumPool):
        difficulty = 2**-19

        def on_submit(self, user, job, rest):
            return self.record(job, rest, True)

    size = ("--dataset-size", str(2**24))
    pool = cleanup.enter_context(AcceptsAll())
    miner = mine("-a", "ethash", "-o", pool.url, *LOGIN, *size)
    for pool.epoch in (1, 2, 1):
        until(lambda: len(miner.events("job")) == len(pool.jobs) > 0)
        job = pool.new_job()
    until(lambda: pool.shares_of(job))
    nonce = next(rest for of, rest in pool.good if of == job)
    header, _, target = pool.jobs[job]
    block = ("--header", header, "--block", "30000", "--target", f"{target:064x}", *size)
    assert (
        run("scan", "-a", "ethash", *block, "--start", "0x" + nonce, "--count", "1").returncode == 0
    )


def test_absurd_epochs_are_skipped(cleanup, mine):
    for algorithm, kind, job, cause in (
        ("ethash", EthereumStratumPool, ("11" * 32, "22" * 32, True), "seed_hash belongs to none"),
        ("kawpow", KawpowPool, ("22" * 32, "00" * 32, "ff", True, 2**60), "past the limit"),
    ):
        pool = cleanup.enter_context(kind())
        miner = mine("-a", algorithm, "-o", pool.url, *LOGIN)
        miner.said("job", "0")
        pool.notify("mining.notify", "absurd", *job)
        miner.said("warning", cause)
        follows_a_new_job(pool)
        miner.stop()


def test_version_rolling_can_be_turned_off(bitcoin):
    pool, _ = bitcoin("--no-version-rolling", mask=0x1FFFE000)
    assert pool.calls[0]["method"] == "mining.subscribe"


def test_a_pool_that_hangs_up_on_an_unknown_method(bitcoin):
    class HangsUp(BitcoinPool):
        def on_configure(self, *_):
            raise OSError

    follows_a_new_job(bitcoin(kind=HangsUp)[0])


@pytest.mark.parametrize(
    ("kind", "settings", "dialect"),
    [
        (EthereumStratumPool, {"prefix": "a2eea0"}, "EthereumStratum/1.0.0"),
        (EthereumStratumPool, {"prefix": "abc"}, "EthereumStratum/1.0.0"),
        (EthProxyPool, {}, "eth-proxy"),
        (EthProxyPool, {"pushes": False}, "eth-proxy"),
        (DagPool, {}, "plain stratum"),
        (KawpowPool, {}, "KawPow Stratum"),
    ],
)
def test_dag_dialects_are_detected_and_follow_epochs(cleanup, mine, kind, settings, dialect):
    pool = cleanup.enter_context(kind(**settings))
    miner = mine("-a", "kawpow" if kind is KawpowPool else "ethash", "-o", pool.url, *LOGIN)
    until(lambda: pool.good)
    for pool.epoch in (1, 2, 1):
        pool.new_job()
    follows_a_new_job(pool)
    assert miner.stop()["dialect"] == dialect


def test_rejections_suggest_the_other_algorithm(cleanup, mine):
    pool = cleanup.enter_context(EthereumStratumPool(on_submit=lambda *_: False))
    mine("-a", "ethash", "-o", pool.url, *LOGIN).said("warning", "does it want -a etchash?")


def test_every_shape_of_reply_is_counted(bitcoin):
    shapes = [
        {"result": None, "error": [21, "array", None]},
        {"result": False, "error": "string hunter2"},
        {"error": {"code": 23, "message": "object\x1b[2J"}},
        {"result": False, "error": None, "reject-reason": "member"},
        {"id": 999, "result": None, "error": ["21", "made-up id"]},
    ]

    class Varied(BitcoinPool):
        def shape(self, call, result):
            return (
                shapes.pop() if call["method"] == "mining.submit" and shapes else {"result": result}
            )

    _, miner = bitcoin(kind=Varied)
    until(lambda: miner.events("accepted"))
    reasons = ["array", "string ***", "object\\x1b[2J", "member", "made-up id"]
    assert miner.stop()["total"]["shares"]["rejections"] == dict.fromkeys(reasons, 1)


def test_bad_messages_are_named_and_skipped(bitcoin):
    pool, miner = bitcoin()
    pool.write(b"\xff\xfe nonsense\n" + b"[" * 100_000 + b"\n\r\n")
    pool.notify("mining.set_difficulty", -1)
    pool.notify("mining.notify", "j", "zz", "", "", [], "20000000", "1d00ffff", "504e86b9", True)
    for text in ("not a JSON object", "too deeply", "its difficulty is not", "prevhash is not hex"):
        miner.said("warning", text)
    follows_a_new_job(pool)
    assert len(miner.events("connected")) == 1


@pytest.mark.parametrize("end", [b"", b"\n"])
def test_a_line_may_be_as_long_as_the_cap_and_no_longer(bitcoin, end):
    pool, miner = bitcoin()
    pool.write(b"x" * 2**20 + b"\n")
    miner.said("warning", "not a JSON object")
    pool.write(b"x" * (2**20 + 1) + end)
    miner.said("disconnected", "longer than 1 MiB")


def test_messages_may_be_split_or_joined_across_packets(bitcoin):
    pool, _ = bitcoin()
    for jobs, step in ((1, 1), (3, 10**6)):
        with pool.lock:
            held = bytearray()
            pool.write = held.extend
            last = [pool.new_job() for _ in range(jobs)][-1]
            del pool.write
            for at in range(0, len(held), step):
                pool.write(held[at : at + step])
        until(lambda job=last: pool.shares_of(job))
    assert pool.bad == []


def test_redirects_stay_on_the_host(bitcoin, cleanup):
    pool, miner = bitcoin()
    pool.notify("client.reconnect", "127.0.0.2", pool.port)
    miner.said("warning", "is ignored")
    for written in (int, str):
        following = cleanup.enter_context(BitcoinPool(extranonce=f"{pool.port:08x}"))
        pool.notify("client.reconnect", "127.0.0.1", written(following.port))
        until(lambda to=following: to.good)
        pool = following
    pool.notify("client.reconnect")
    until(lambda: len(miner.events("connected")) == 4)
    assert pool.bad == []


def test_failover_and_return(bitcoin, cleanup):
    backup = cleanup.enter_context(BitcoinPool(extranonce="bb"))
    first, miner = bitcoin("-o", backup.url, "--failback", "0.2")
    first.close()
    until(lambda: backup.good)
    again = cleanup.enter_context(BitcoinPool(first.port, extranonce="cc"))
    until(lambda: again.good)
    assert backup.bad == again.bad == []
    assert miner.stop()["pool_switches"] == 2


def test_p2pools_null_answer_to_the_login_is_a_yes(bitcoin):
    follows_a_new_job(bitcoin(on_authorize=lambda *_: None)[0])


def test_a_pool_that_sends_no_new_job_is_left(bitcoin):
    bitcoin("--work-timeout", "0.5")[1].said("disconnected", "no new work")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"result": False}, "refused the login"),
        ({"id": 999, "error": "no such wallet"}, "refused the login: no such wallet"),
        (None, "did not answer the login"),
    ],
)
def test_a_failed_login_names_its_cause(cleanup, reply, cause):
    def shape(call, result):
        return reply if call["method"] == "mining.authorize" else {"result": result}

    pool = cleanup.enter_context(BitcoinPool(shape=shape))
    flags = ("-d", DEVICE, "--response-timeout", 60 if reply else 3, "-P", pool.url, "-P", "exit")
    outcome = run("mine", "-a", "sha256d", *LOGIN, *flags)
    assert outcome.returncode == 3
    assert cause in outcome.stderr
    assert "hunter2" not in outcome.stderr


@pytest.mark.parametrize("algorithm", ["sha256d", "kawpow", "autolykos2"])
@pytest.mark.parametrize(("error", "reason"), [("busy", "busy"), (None, "no reason given")])
def test_a_refused_subscription_names_its_cause(cleanup, mine, algorithm, error, reason):
    refusal = {"result": False, "error": error}
    pool = cleanup.enter_context(KawpowPool(shape=lambda *_: refusal))
    miner = mine("-a", algorithm, "-o", pool.url, *LOGIN)
    miner.said("disconnected", f"refused the subscription: {reason}")


def test_tls_checks_the_certificate_and_the_name(cleanup, mine, certificate):
    pin = hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate.path.read_text())).hexdigest()
    for host, flags, failure in (
        ("127.0.0.1", (), "self-signed certificate"),
        ("localhost", ("--tls-ca", certificate.path), "hostname mismatch"),
        ("127.0.0.1", ("--tls-fingerprint", "00" * 32), f"fingerprint {pin}"),
        ("127.0.0.1", ("--tls-ca", certificate.path), None),
        ("localhost", ("--tls-fingerprint", pin), None),
    ):
        pool = cleanup.enter_context(BitcoinPool(tls=certificate.context))
        miner = mine("-a", "sha256d", "-o", f"stratum+tls://{host}:{pool.port}", *LOGIN, *flags)
        miner.said("disconnected" if failure else "accepted", failure or "")
        assert bool(pool.calls) == (not failure)
        miner.stop()


@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_config_file_holds_any_flag(cleanup, mine, tmp_path, start, line_end):
    pool = cleanup.enter_context(BitcoinPool())
    settings = {"version": 1, "algorithm": "sha256d", "url": [pool.url], "user": "from file"}
    lines = [f"{key} = {json.dumps(value)}" for key, value in {**settings, "pass": "a"}.items()]
    path = tmp_path / "rig.toml"
    path.write_bytes((start + line_end.join([*lines, "no-extranonce = true"])).encode())
    mine("--config", path, "-p", "from flag")
    until(lambda: pool.good)
    assert pool.calls[2]["params"] == ["from file", "from flag"]

    path.write_text('algorithm = "sha256d"\npassword = "hunter2"\n')
    outcome = run("mine", "--config", path)
    assert outcome.returncode == 2
    assert "line 2: 'password' is not a flag" in outcome.stderr
