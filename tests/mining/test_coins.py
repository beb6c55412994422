"""Each coin on the demo pool, and the newer ones on independent test pools and nodes."""

import re

import pytest
from coin_pools import (
    ErgoChain,
    ErgoPool,
    EvrmorePool,
    FiroChain,
    FiroPool,
    IronFishPool,
    MeowcoinPool,
    ZanoPool,
)
from harness import run, until
from pools import serve_as_node

LOGIN = ("-u", "wallet", "-p", "x")


def algorithms():
    """The program lists the algorithms that it can mine when it is given another."""
    return re.search("is not one of (.*)", run("mine", "-a", "none", "--demo").stderr)[1].split(
        ", "
    )


@pytest.mark.parametrize("algorithm", algorithms())
def test_the_demo_pool_accepts_shares_of_each_algorithm(mine, algorithm):
    miner = mine("-a", algorithm, "--demo")
    until(lambda: len(miner.events("accepted")) >= 2)
    assert miner.stop()["total"]["shares"]["rejected"] == 0


def mine_two_jobs(miner, pool):
    until(lambda: pool.good)
    job = pool.new_job()
    until(lambda: pool.shares_of(job))
    until(lambda: miner.events("accepted"))
    assert pool.bad == miner.events("rejected") == []


@pytest.mark.parametrize(
    ("algorithm", "kind", "settings"),
    [
        ("firopow", FiroPool, {}),
        ("progpowz", ZanoPool, {}),
        ("meowpow", MeowcoinPool, {}),
        ("evrprogpow", EvrmorePool, {}),
        ("autolykos2", ErgoPool, {}),
        ("autolykos2", ErgoPool, {"factor": 2**40}),
    ],
)
def test_a_pool_accepts_every_share(cleanup, mine, algorithm, kind, settings):
    pool = cleanup.enter_context(kind(**settings))
    mine_two_jobs(mine("-a", algorithm, "-o", pool.url, *LOGIN), pool)


def test_a_fishhash_pool_accepts_every_share_and_may_ask_for_a_pause(cleanup, mine):
    package = pytest.importorskip("pyfishhash")
    pool = cleanup.enter_context(IronFishPool(fishhash=lambda header: bytes(package.hash(header))))
    miner = mine("-a", "fishhash", "-o", pool.url, *LOGIN)
    mine_two_jobs(miner, pool)
    pool.send({"id": 0, "method": "mining.wait_for_work"})
    miner.said("message", "asks the miner to wait")
    job = pool.new_job()
    until(lambda: pool.shares_of(job))
    assert miner.events("warning") == []


def test_a_firopow_node_gets_the_address_with_each_request(cleanup, mine):
    chain = cleanup.enter_context(FiroChain())
    chain.new_job()
    flags = ("-a", "firopow", "-o", serve_as_node(cleanup, chain))
    refusal = run("mine", *flags)
    assert (refusal.returncode, "--payout: is required" in refusal.stderr) == (2, True)
    miner = mine(*flags, "--payout", "an-address-of-the-node")
    until(lambda: len(miner.events("accepted")) > 5)
    assert (chain.bad, chain.address) == ([], "an-address-of-the-node")


def test_an_autolykos2_node_takes_solutions_by_rest(cleanup, mine):
    chain = cleanup.enter_context(ErgoChain())
    chain.new_job()
    miner = mine("-a", "autolykos2", "-o", chain.serve_rest(cleanup))
    until(lambda: len(miner.events("accepted")) > 5)
    assert chain.bad == []
    chain.on_submit = lambda *_: False
    miner.said("rejected", "bad.request")


def test_a_payout_that_the_coin_has_no_use_for_is_not_read(mine):
    miner = mine("-a", "heavy", "--demo", "--payout", "0x05Fa")
    miner.said("warning", "--payout is ignored")


def test_an_autolykos2_table_is_abandoned_when_its_block_is(cleanup, mine):
    pool = cleanup.enter_context(ErgoPool(target=2**200))
    miner = mine(
        "-a", "autolykos2", "-o", pool.url, *LOGIN, "--dataset-size", "512M", devices="cpu"
    )
    until(lambda: pool.jobs)

    def warned_after_a_block():
        pool.new_job()
        return any("too slow to mine" in warning for warning in miner.events("warning"))

    until(warned_after_a_block)


@pytest.mark.parametrize("algorithm", ["progpowz", "meowpow", "fishhash"])
def test_a_node_that_hands_out_no_work_over_http_is_refused(algorithm):
    outcome = run("mine", "-a", algorithm, "-o", "http://127.0.0.1:1")
    assert (outcome.returncode, "use stratum+tcp://" in outcome.stderr) == (2, True)
