"""First pools that let the miner log in, and then waste its work."""

import socket
import time

import pytest
from harness import until
from pools import BitcoinPool, EthProxyPool, SickPool

LOGIN = ("-u", "wallet", "-p", "x")


@pytest.mark.parametrize(
    ("sickness", "cause"),
    [
        ("mute", "does not answer shares"),
        ("rejects", "shares in a row"),
        ("redirects", "keeps redirecting"),
    ],
)
def test_the_wait_for_a_sick_pool_doubles_until_it_accepts(cleanup, mine, sickness, cause):
    first = cleanup.enter_context(SickPool(sickness=sickness, difficulty=2**-12))
    backup = cleanup.enter_context(BitcoinPool(extranonce="bb"))
    flags = ("--failback", 0.2, "--response-timeout", 1)
    miner = mine("-a", "sha256d", "-o", first.url, "-o", backup.url, *LOGIN, *flags)
    miner.said("disconnected", cause)

    def absences():
        """The times from each login at the backup to the next one at the first pool."""
        returns = [(at, [t for t in first.logins if t > at]) for at in list(backup.logins)]
        return [later[0] - at for at, later in returns if later]

    until(lambda: len(absences()) >= 3)
    # The waits are 0.4, 0.8 and 1.6 s, and start a little before the login at the backup.
    assert max(absences()) > 4 * 0.2
    assert backup.good
    first.sickness = None
    until(lambda: first.good)


def test_a_redirect_waits_as_long_as_the_pool_asks_within_a_limit(cleanup, mine):
    pool = cleanup.enter_context(BitcoinPool())
    miner = mine("-a", "sha256d", "-o", pool.url, *LOGIN)
    until(lambda: pool.good)
    asked = time.monotonic()
    pool.notify("client.reconnect", "", pool.port, 2)
    until(lambda: pool.shares_of("1"))
    assert pool.logins[1] - asked >= 2
    pool.notify("client.reconnect", "", str(pool.port), "86400")
    miner.said("disconnected", "after a wait of 30 s")
    miner.stop()


def test_an_ethash_pools_dialect_is_detected_only_once(cleanup, mine):
    pool = cleanup.enter_context(EthProxyPool())
    miner = mine("-a", "ethash", "--dataset-size", 2**16, "-o", pool.url, *LOGIN)
    for connections in (1, 2):
        until(lambda count=connections: len(miner.events("connected")) == count)
        pool.peer.shutdown(socket.SHUT_RDWR)
    until(lambda: len(miner.events("connected")) == 3)
    assert [call["method"] for call in pool.calls].count("mining.subscribe") == 1
