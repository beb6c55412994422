"""Tests of the commands `grind` and `genesis`."""

import hashlib
import re
import time

import pytest
from harness import DEVICE, result_of, run

TIMES = "The Times 03/Jan/2009 Chancellor on brink of second bailout for banks"


def shown_hash(data):
    return hashlib.sha256(hashlib.sha256(data).digest()).digest()[::-1].hex()


def header_with(bits):
    return "01000000" + "ab" * 68 + bits.to_bytes(4, "little").hex() + "ffffffff"


def test_grind_prints_the_solved_header_alone():
    header = header_with(0x1F00FFFF)
    outcome = run("grind", header)
    assert (outcome.returncode, len(outcome.stdout), outcome.stdout[:152]) == (0, 161, header[:152])
    assert int(shown_hash(bytes.fromhex(outcome.stdout)), 16) <= 0xFFFF << 224


def test_grind_exits_1_when_no_nonce_works():
    outcome = run("grind", header_with(0x03000001), "--start", 2**32 - 5000)
    assert (outcome.returncode, outcome.stdout) == (1, "")


def test_genesis_rebuilds_bitcoins():
    flags = ("--time", 1231006505, "--bits", "1d00ffff", "--start", 2083000000, "-d", DEVICE)
    hit = result_of("genesis", "--message", TIMES, *flags)["hits"][0]
    assert hit["hash"] == "000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f"
    assert hit["merkle_root"] == "4a5e1e4baab89f3a32518a88c31bc87f618f76673e2cc77ab2127b7afdeda33b"
    assert (hit["time"], hit["nonce"], len(hit["block"])) == ("1231006505", "2083236893", 570)


def test_genesis_moves_the_time_on_and_misses_nothing():
    indices = range(2**32 - 300, 2**32 + 300)
    flags = ("--time", 7, "--bits", "200fffff", "--script", "51", "--reward", 1, "-d", DEVICE)
    flags += ("--start", indices[0], "--count", len(indices), "--all")
    hits = result_of("genesis", "--message", "m" * 91, *flags)["hits"]
    block = bytes.fromhex(hits[0]["block"])
    assert shown_hash(block[81:]) == hits[0]["merkle_root"] == block[36:68][::-1].hex()
    assert b"\x04\x4c\x5b" + b"m" * 91 in block

    def header_at(index):
        time, nonce = divmod(index + 7 * 2**32, 2**32)
        return block[:68] + time.to_bytes(4, "little") + block[72:76] + nonce.to_bytes(4, "little")

    expected = [header_at(i).hex() for i in indices if shown_hash(header_at(i)) < "0fffff"]
    assert [hit["header"] for hit in hits] == expected
    assert {hit["time"] for hit in hits} == {"7", "8"}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--message", "m" * 92), "--message: is 92 bytes, and the limit is 91"),
        (("--message", "m", "--bits", "ffff"), "--bits: needs 8 hex digits"),
        (("--message", "m", "--bits", "1d800000"), "--bits: bits 1d800000 give a target"),
        (("--message", "m", "--bits", 9999999999), "--bits: "),
        (("--message", "m", "--pubkey", "02ab"), "--pubkey: a public key has 33 or 65 bytes"),
        (("--message", "m", "--input-script", "0000"), "cannot be combined with --message"),
        (("--input-script", "00"), "--input-script: needs 2 to 100 bytes, not 1"),
        (("--message", "m", "--time", 2**32), "--time"),
        (("--message", "m", "--shard", "0/2"), "--time: is required"),
    ],
)
def test_genesis_refuses_bad_input(flags, cause):
    outcome = run("genesis", *flags)
    assert (outcome.returncode, cause in outcome.stderr) == (2, True), outcome.stderr


def test_a_stopped_genesis_gives_the_time_that_it_chose():
    before = int(time.time())
    outcome = run("genesis", "--message", "m", "--bits", "03000001", "--time-limit", 0.05)
    assert (
        before - 1 <= int(re.search(r"give its time too: (\d+)", outcome.stderr)[1]) <= time.time()
    )


NAMECOINS_KEY = (
    "04b620369050cd899ffbbc4e8ee51e8c4534a855bb463439d63d235d4779685d8b"
    "6f4870a238cf365ac94fa13ef9a2a22cd99d0d5ee86dcabcafce36c7acf43ce5"
)


def test_genesis_rebuilds_namecoins():
    message = b"... choose what comes next.  Lives of your own, or a return to chains. -- V"
    flags = ("--input-script", "04ff7f001c020a024b" + message.hex(), "--pubkey", NAMECOINS_KEY)
    flags += ("--time", 1303000001, "--bits", 0x1C007FFF, "--start", 0xA21EA000, "--count", 4096)
    (hit,) = result_of("genesis", *flags)["hits"]
    assert hit["hash"] == "000000000062b72c5e2ceb45fbc8587e807c155b0da735e6483dfba2f0a9c770"


def test_genesis_takes_a_version_and_decimal_bits():
    flags = ("--message", "m", "--time", 7, "--block-version", 4)
    (hit,) = result_of("genesis", *flags, "--bits", 0x207FFFFF)["hits"]
    assert (hit["header"][:8], hit["bits"]) == ("04000000", "207fffff")
    assert hit["hash"] == shown_hash(bytes.fromhex(hit["header"]))
    assert hit["chainparams"].endswith("0x207fffff, 4, 5000000000)")
    assert result_of("genesis", *flags, "--bits", "20111111")["hits"][0]["bits"] == "20111111"


def test_genesis_warns_of_a_bare_public_key():
    flags = ("--message", "m", "--bits", "207fffff", "--print", "script")
    bare = run("genesis", *flags, "--script", NAMECOINS_KEY)
    assert (bare.stdout, "--pubkey" in bare.stderr) == (NAMECOINS_KEY + "\n", True)
    whole = run("genesis", *flags, "--pubkey", NAMECOINS_KEY)
    assert (whole.stdout, "warning" in whole.stderr) == (f"41{NAMECOINS_KEY}ac\n", False)


@pytest.mark.parametrize("flag", [("--block-version", 2), ("--pubkey", NAMECOINS_KEY)])
def test_a_checkpoint_of_genesis_knows_its_block(tmp_path, flag):
    flags = ("--message", "m", "--time", 7, "--count", 9, "--checkpoint", tmp_path / "saved")
    assert run("genesis", *flags).returncode == 1
    assert "belongs to another search" in run("genesis", *flags, *flag).stderr
