"""Configuration files as people write them."""

import pytest
from harness import run, until
from litecoin import free_port
from pools import BitcoinPool


@pytest.fixture
def refusal(tmp_path):
    def error_for(text):
        path = tmp_path / "rig.toml"
        path.write_text(text)
        outcome = run("mine", "--config", path)
        assert outcome.returncode == 2, outcome.stderr
        return outcome.stderr

    return error_for


@pytest.mark.parametrize("password", ["1234.50", "1_000", "0x1F", "+1e3", "inf"])
def test_a_login_that_looks_like_a_number_is_sent_as_written(cleanup, mine, tmp_path, password):
    pool = cleanup.enter_context(BitcoinPool())
    path = tmp_path / "rig.toml"
    path.write_text(
        f'# Café\nalgorithm = "SHA-256d"\nurl = "{pool.url}"\nuser = [ 10.10 ]\npass = {password}\n'
        'work-timeout = "3 min"\nintensity = 0x10\nmax-temp = "85°C"\n'
    )
    mine("--config", path)
    logins = until(lambda: [call for call in pool.calls if call["method"] == "mining.authorize"])
    assert logins[0]["params"] == ["10.10", password]


@pytest.mark.parametrize("part", ["a", "1", '"a"', " 1.1 "])
@pytest.mark.parametrize("line", ["{} = 1", "[{}]", "x = {{ {} = 1 }}"])
def test_a_key_with_very_many_parts_is_refused(refusal, line, part):
    key = ".".join([part] * min(200_000, 1_000_000 // (len(part) + 1)))
    assert "is not valid at line 1" in refusal(line.format(key))


@pytest.mark.parametrize("start", ["", "\ufeff\r\n", "// xmrig\n"])
def test_json_is_recognised_and_toml_is_shown(refusal, start):
    error = refusal(start + '{"url": "stratum+tcp://pool.example:1", "pass": "secret"}')
    assert "is JSON, but sluice reads TOML" in error
    assert 'user = "WALLET.rig"' in error
    assert "secret" not in error


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("clé = 1", "is not valid at line 1, column 3"),
        ("[pool]", "a config has no sections"),
        ("pass = “secret”", "straight quotes"),
        ("x = " + "[" * 100_000, "is not valid at line 1"),
        ("pass = 2024-01-31", "line 1: 'pass' must be a string in quotes"),
        ('"a.b" = 1', "line 1: 'a.b' is not a flag"),
        ('algorithm = "sha256d"\ndataset-size = "4GB"', "--dataset-size: '4GB' is ambiguous"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_and_no_password_is_shown(refusal, text, cause):
    error = refusal(text)
    assert cause in error
    assert "secret" not in error


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("time_limit = 9\ntime-limit = 8", "overrides the same key in another spelling"),
        ('cookie = "node\\new"', "needs single quotes"),
        ('pass = "x "', "a space at one end"),
        ('pass = "\u200bx"', "an invisible character"),
    ],
)
def test_what_was_probably_meant_otherwise_gets_a_warning(cleanup, mine, tmp_path, text, warning):
    pool = cleanup.enter_context(BitcoinPool())
    path = tmp_path / "rig.toml"
    path.write_text(f'algorithm = "SHA256"\nurl = "{pool.url}"\nuser = "w"\n{text}\n')
    miner = mine("--config", path)
    until(lambda: any(warning in line for line in list(miner.lines)))


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "does not hold USER:PASSWORD"),
        ("a:b".encode("utf-16"), "UTF-16"),
        (b"a:" * 3000, "4 KiB"),
    ],
    ids=["empty", "utf-16", "long"],
)
def test_a_cookie_file_without_a_login_is_named(tmp_path, contents, cause):
    (tmp_path / "cookie").write_bytes(contents)
    node = ("-o", f"http://127.0.0.1:{free_port()}", "--cookie", tmp_path / "cookie")
    assert cause in run("mine", "-a", "ethash", "-d", "cpu", "-r", 0, *node).stderr
