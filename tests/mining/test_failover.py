"""First pools that let the miner log in, and then waste its work."""

import time

import pytest
from harness import SOAK, until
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
    until(lambda: backup.good)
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
        pool.hang_up()
    until(lambda: len(miner.events("connected")) == 3)
    assert [call["method"] for call in pool.calls].count("mining.subscribe") == 1


def test_a_backup_that_hangs_up_does_not_send_the_miner_to_the_sick_pool(cleanup, mine):
    first = cleanup.enter_context(SickPool(sickness="redirects"))
    backup = cleanup.enter_context(BitcoinPool(extranonce="bb", difficulty=2**-17))
    mine("-a", "sha256d", "-o", first.url, "-o", backup.url, *LOGIN, "--failback", 1000)
    until(lambda: backup.good)
    logins_at_first = len(first.logins)
    for _ in range(3):
        # The miner sends a 65th share only after it has read an answer.
        until(lambda: backup.shares_of(str(len(backup.jobs) - 1)) > 64)
        jobs = len(backup.jobs)
        backup.hang_up()
        until(lambda jobs=jobs: len(backup.jobs) > jobs)
    assert len(first.logins) == logins_at_first


@pytest.mark.skipif(not SOAK, reason="it takes 45 s; set SLUICE_SOAK=1")
def test_a_mute_pool_cannot_hold_the_miner_with_slow_redirects(cleanup, mine):
    first = cleanup.enter_context(SickPool(sickness="mute", difficulty=2**-12))
    backup = cleanup.enter_context(BitcoinPool(extranonce="bb"))
    miner = mine("-a", "sha256d", "-o", first.url, "-o", backup.url, *LOGIN)
    for logins in range(1, 5):
        until(lambda count=logins: len(first.logins) == count)
        time.sleep(11)
        first.notify("client.reconnect")
    miner.said("disconnected", "keeps redirecting")
    until(lambda: backup.good)


def test_one_hang_up_does_not_turn_version_rolling_off_for_good(cleanup, mine):
    class HangsUpOnce(BitcoinPool):
        def on_configure(self, *arguments):
            if len(self.calls) == 1:
                raise OSError
            return super().on_configure(*arguments)

    pool = cleanup.enter_context(HangsUpOnce(mask=0x1FFFE000))
    miner = mine("-a", "sha256d", "-o", pool.url, *LOGIN)
    until(lambda: pool.good)
    pool.hang_up()
    miner.said("connected", "with version rolling")


def test_a_refused_login_still_shows_the_pools_dialect(cleanup, mine):
    class Refuses(EthProxyPool):
        def on_eth_submitLogin(self, *login):
            return False

    def calls_of(method):
        return [call["method"] for call in pool.calls].count(method)

    pool = cleanup.enter_context(Refuses())
    mine("-a", "ethash", "--dataset-size", 2**16, "-o", pool.url, *LOGIN)
    until(lambda: calls_of("eth_submitLogin") >= 3)
    assert calls_of("mining.subscribe") == 1
