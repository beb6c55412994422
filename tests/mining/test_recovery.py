"""Faults of pools and nodes that would leave a rig useless if the miner did not recover."""

import base64
import itertools
import threading
import time

import pytest
from harness import TIMEOUT, until
from pools import BitcoinPool, EthProxyPool, KawpowPool, serve_as_node

LOGIN = ("-u", "wallet", "-p", "x")


def test_a_pool_that_hangs_up_on_the_extranonce_subscription(cleanup, mine):
    class HangsUp(BitcoinPool):
        def on_subscribe(self, *agent):
            if not agent:
                raise OSError
            return super().on_subscribe(*agent)

    pool = cleanup.enter_context(HangsUp())
    mine("-a", "sha256d", "-o", pool.url, *LOGIN)
    until(lambda: len(pool.good) > 3)


def test_a_redirect_during_the_login(cleanup, mine):
    behind = cleanup.enter_context(BitcoinPool())

    class Front(BitcoinPool):
        def on_subscribe(self, *_):
            self.notify("client.reconnect", "127.0.0.1", behind.port)
            raise OSError

    mine("-a", "sha256d", "-o", cleanup.enter_context(Front()).url, *LOGIN)
    until(lambda: behind.good)


def test_a_share_that_is_never_answered_becomes_stale(cleanup, mine):
    def shape(call, result):
        is_first = call["method"] == "mining.submit" and len(pool.good) == 1
        return None if is_first else {"result": result}

    pool = cleanup.enter_context(BitcoinPool(shape=shape))
    miner = mine("-a", "sha256d", "-o", pool.url, *LOGIN)
    until(lambda: len(miner.events("accepted")) > 40)
    shares = miner.stop()["total"]["shares"]
    assert shares["accepted"] < len(pool.good) <= shares["accepted"] + shares["stale"]
    assert shares["found"] == shares["accepted"] + shares["stale"]


def test_a_miner_that_stops_waits_for_the_answers_to_its_shares(cleanup, mine):
    def accepted_after_the_signal():
        """The pool holds its first answer, and so every later one, until the miner is stopping."""
        signalled = threading.Event()

        def shape(call, result):
            if call["method"] == "mining.submit" and len(pool.good) == 1:
                signalled.wait(TIMEOUT)
                time.sleep(0.3)
            return {"result": result}

        pool = cleanup.enter_context(BitcoinPool(shape=shape))
        miner = mine("-a", "sha256d", "-o", pool.url, *LOGIN)
        until(lambda: pool.good)
        signalled.set()
        return miner.stop()["total"]["shares"]["accepted"]

    # The miner waits for only 1 s, which a busy machine may use up.
    assert any(accepted_after_the_signal() for _ in range(5))


def test_a_pool_that_rejects_everything_is_left(cleanup, mine):
    first = cleanup.enter_context(BitcoinPool(on_submit=lambda *_: False))
    backup = cleanup.enter_context(BitcoinPool())
    miner = mine("-a", "sha256d", "-o", first.url, "-o", backup.url, *LOGIN)
    for rejections in (1, 2, 3):
        until(lambda count=rejections: len(miner.events("rejected")) >= count)
        first.new_job()
        miner.said("job", str(rejections))
    miner.said("disconnected", "shares in a row")
    until(lambda: backup.good)


def test_an_absurd_job_is_skipped_and_the_previous_job_continues(cleanup, mine):
    pool = cleanup.enter_context(KawpowPool())
    miner = mine("-a", "kawpow", "-o", pool.url, *LOGIN)
    miner.said("job", "0")
    pool.notify("mining.notify", "absurd", "22" * 32, "00" * 32, "ff", True, 2**60)
    miner.said("warning", "past the limit")
    found = len(pool.good)
    until(lambda: len(pool.good) > found + 3)
    assert miner.events("job") == ["0"]


@pytest.mark.parametrize(
    ("user", "account", "worker"),
    [("a@b.invalid", "a@b.invalid", None), (f"0x{'1' * 40}.rig/a.b", f"0x{'1' * 40}/a.b", "rig")],
)
def test_eth_proxy_splits_only_an_address_from_its_worker(cleanup, mine, user, account, worker):
    pool = cleanup.enter_context(EthProxyPool())
    mine("-a", "ethash", "-o", pool.url.replace("stratum", "stratum1"), "-u", user)
    login = until(lambda: pool.calls)[0]
    assert (login["params"], login.get("worker")) == ([account], worker)


def test_a_password_is_hidden_in_truncated_text_and_inside_json(cleanup, mine):
    password = 'S3cret"Pass\\word'
    errors = ["." * 295 + password, {"bad": password}]

    def shape(call, result):
        refuses = call["method"] == "mining.submit" and errors
        return {"error": errors.pop()} if refuses else {"result": result}

    pool = cleanup.enter_context(BitcoinPool(shape=shape))
    miner = mine("-a", "sha256d", "-o", pool.url, "-u", "wallet", "-p", password)
    until(lambda: miner.events("accepted"))
    assert miner.events("rejected") == ['{"bad":"***"}', "." * 295 + "***"]


@pytest.fixture
def chain(cleanup):
    made = cleanup.enter_context(EthProxyPool(pushes=False))
    made.new_job()
    return made


def test_a_block_is_resubmitted_to_a_busy_and_slow_node(cleanup, mine, chain):
    submissions = []
    chain.hash(0, bytes(32), 0, None)  # The first hash takes seconds, so it is done in advance.

    def intercept(call, headers):
        if call["method"] != "eth_submitWork":
            return None
        submissions.append(call["params"])
        time.sleep(1.2 if len(submissions) == 3 else 0)
        return (503, "Work queue depth exceeded") if len(submissions) < 3 else None

    url = serve_as_node(cleanup, chain, intercept)
    miner = mine("-a", "ethash", "-o", url, "--response-timeout", 1)
    until(lambda: miner.events("accepted"))
    assert submissions.count(submissions[0]) == 3


def test_a_node_that_keeps_answering_with_errors_is_left(cleanup, mine, chain):
    chain.difficulty = 2**-2
    chain.new_job()
    # Every eighth poll succeeds, so a miner that stalls during its login gets another chance.
    polls = itertools.count()
    url = serve_as_node(
        cleanup, chain, lambda *_: (200, '{"error": "no work"}') if next(polls) % 8 else None
    )
    flags = ("--work-timeout", 1, "--dataset-size", 2**16)
    mine("-a", "ethash", "-o", url, *flags).said("disconnected", "no new work")


def test_a_cookie_overrides_the_user_and_password_flags(cleanup, mine, chain, tmp_path):
    logins = []
    url = serve_as_node(cleanup, chain, lambda _, headers: logins.append(headers["Authorization"]))
    (tmp_path / "cookie").write_text("__cookie__:secret\n")
    mine("-a", "ethash", "-o", url, "--cookie", tmp_path / "cookie", *LOGIN)
    assert base64.b64decode(until(lambda: logins)[0].split()[1]) == b"__cookie__:secret"


def test_a_flag_overrides_its_alias_in_a_config_file(cleanup, mine, tmp_path):
    pool = cleanup.enter_context(BitcoinPool())
    path = tmp_path / "rig.toml"
    path.write_text('algorithm = "sha256d"\ndemo = true\nuser = "from file"\ncuda = true\n')
    mine("--config", path, "-P", pool.url, "-O", "from:flag", "-i", "20.5")
    until(lambda: pool.good)
    assert pool.calls[2]["params"] == ["from", "flag"]
