"""The flags of `mine`, including those of other miners and those that go unused."""

import subprocess

import pytest
from harness import SLUICE, run, until
from pools import BitcoinPool, EthProxyPool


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
        (str, ("-u", "a", "--proxy", ""), "--proxy: is empty"),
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


@pytest.mark.parametrize(
    ("line", "user"),
    [
        ("--algo sha256d -o {} -u w -p x -w rig -t 1 -R 5 -r -1 -q --no-color -i 20", "w.rig"),
        ("-a sha256d -P stratum://`a.1`.rig:x@{} -R --farm-recheck 200 --HWMON 2", "a.1.rig"),
        ("-a sha256d -o stratum+tcp://{}/#xnsub -u w --pl 70 --api-bind-http 0", "w"),
    ],
)
def test_another_miners_start_script_mines(pool, line, user):
    flags = line.format(f"127.0.0.1:{pool.port}").split()
    with subprocess.Popen([SLUICE, "mine", *flags, "-d", "cpu"], stderr=subprocess.PIPE) as miner:
        try:
            assert b"does nothing here" in miner.stderr.readline()
            until(lambda: pool.good)
        finally:
            miner.kill()
    assert pool.calls[2]["params"][0] == user


def test_the_tls_flag_secures_a_url_with_no_scheme(cleanup, mine, certificate):
    pool = cleanup.enter_context(BitcoinPool(tls=certificate.context))
    tls = ("--tls", "--tls-ca", certificate.path)
    mine("-a", "sha256d", "-o", f"127.0.0.1:{pool.port}", "-u", "w", *tls)
    until(lambda: pool.good)


def test_an_ethash_pool_gets_the_worker_and_the_rate(cleanup, mine):
    reports = []
    pool = cleanup.enter_context(EthProxyPool(on_eth_submitHashrate=lambda *r: reports.append(r)))
    flags = ("-u", "name", "-w", "rig", "-R", "--dataset-size", 2**16)
    pool.on_eth_submitWork = lambda *_: True
    pool.difficulty = 2**-18
    mine("-a", "ethash", "-o", pool.url.replace("stratum", "stratum1"), *flags)
    rate, rig = until(lambda: reports)[0]
    assert int(rate, 16) > 0 and len(bytes.fromhex(rig[2:])) == 32
    assert (pool.calls[0]["params"], pool.calls[0]["worker"]) == (["name"], "rig")
