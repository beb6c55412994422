"""Flags of `mine` that would otherwise be taken and not used."""

import pytest
from harness import run, until
from pools import BitcoinPool


@pytest.fixture
def pool(cleanup):
    return cleanup.enter_context(BitcoinPool())


def with_login(url):
    return url.replace("://", "://in-url:x@")


@pytest.mark.parametrize(
    ("url_of", "flags", "cause"),
    [
        (with_login, ("-u", "typed"), "--user: number 1 would not be used: its pool's URL"),
        (str, ("-u", "a", "-u", "b"), "--user: number 2 would not be used: there are fewer"),
        (str, ("-u", "a", "--tls-fingerprint", "00" * 32), "--tls-fingerprint: needs a URL"),
        (str, ("-M", 0, "--max-temp", 50), "--max-temp: cannot be combined with --benchmark"),
    ],
)
def test_one_that_guards_money_or_hardware_is_refused(pool, url_of, flags, cause):
    outcome = run("mine", "-a", "sha256d", "-o", url_of(pool.url), "--time-limit", 1, *flags)
    assert (outcome.returncode, cause in outcome.stderr) == (2, True), outcome.stderr
    assert pool.calls == []


@pytest.mark.parametrize("users", [("-u", "backup"), ("-u", "", "-u", "backup")])
def test_a_user_may_serve_the_backup_alone(pool, mine, users):
    mine("-a", "sha256d", "-o", with_login(pool.url), "-o", pool.url, *users)
    until(lambda: pool.good)
    assert pool.calls[2]["params"] == ["in-url", "x"]


def test_the_others_cost_a_warning(pool, mine):
    unused = {"--payout": "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa", "--cookie": "none", "--vote": 5}
    miner = mine("-a", "sha256d", "-o", pool.url, "-u", "w", *sum(unused.items(), ()))
    until(lambda: pool.good)
    miner.stop()
    assert [text.split()[0] for text in miner.events("warning")] == list(unused)


def test_a_benchmark_can_use_a_rigs_config(tmp_path):
    path = tmp_path / "rig.toml"
    path.write_text('algorithm = "sha256d"\nmax-temp = 85\ntime-limit = 60\ndemo = true\n')
    assert run("mine", "--config", path, "-M", 0, "-d", "cpu", "--threads", 1).returncode == 0
