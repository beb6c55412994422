"""The build for Arm64 finds the same hits under qemu as the program for this machine.

scripts/build-arm makes that build. qemu shows nothing about speed.
"""

import json
import os
import re
import subprocess

import pytest
from c_programs import DATA, Generator
from harness import ROOT, TIMEOUT, result_of

ARM_PROGRAM = ROOT / "build" / "arm64" / "sluice"
HEADER = "01" * 72 + "ffff001d" + "00" * 4
EASY = "00" + "ff" * 31
AES = f"keysearch --cipher aes-128 --key {'5a' * 13}?1?2?? --plaintext {'07' * 16} --ciphertext 42"
DAG = f"--header {'ab' * 32} --block 7 --dataset-size 64K --target {'1' + 'f' * 63} --count 99"

SEARCHES = {
    "sha256": f"solve --prefix {'x' * 60} --zero-bits 8 --start 99000 --count 20001",
    "sha256 with a suffix": f"solve --suffix {'y' * 130} --nonce le64 --match a?c --count 9001",
    "sha256d": f"scan -a sha256d --header {HEADER} --target {EASY} --start 3 --count 20001",
    "sha1": "solve --hash sha1 --prefix x --zero-bits 8 --count 20001",
    "keccak256": "solve --hash keccak256 --prefix x --zero-bits 7 --count 5001",
    "sha512": "solve --hash sha512 --prefix x --trailing-zero-bits 7 --count 5001",
    "blake3": "solve --hash blake3 --prefix x --zero-bits 7 --count 5001",
    "create3": "create2 --createx --create3 --zero-digits 7 --count 2001",
    "heavy": f"scan -a heavy --header {HEADER}00000000 --target {'0' + 'f' * 63} --count 301",
    "ethash": f"scan -a ethash {DAG}",
    "aes-128": AES,
    "rc4": "keysearch --cipher rc4 --key 01?2??03?4 --plaintext 00 --ciphertext 42 --count 9001",
}


def on_arm(*arguments, model="max", **variables):
    command = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-cpu", model, ARM_PROGRAM]
    return subprocess.run(
        [*command, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=TIMEOUT,
        env={**os.environ, **variables},
    )


def variants_of(search):
    refusal = on_arm(*search, "-d", "cpu", "--variant", "none").stderr
    return re.search("it has (.*)", refusal)[1].split(", ")


@pytest.mark.parametrize("name", SEARCHES)
def test_every_variant_has_the_same_whole_set_of_hits(name):
    search = (*SEARCHES[name].split(), "--all")
    expected = result_of(*search, "-d", "cpu")["hits"]
    assert len(expected) > 3
    for variant in variants_of(search):
        result = json.loads(on_arm(*search, "-d", "cpu", "--variant", variant, "--json").stdout)
        assert (result["hits"], result["devices"][0]["false_hits"]) == (expected, "0"), variant


def test_the_cryptographic_instructions_are_the_default():
    assert variants_of(SEARCHES["sha256"].split())[0] == "arm-sha2-x2"
    assert variants_of(AES.split()) == ["arm-aes", "portable"]
    assert "aarch64, neon arm-sha2 arm-aes" in on_arm("devices", model="cortex-a53").stdout


@pytest.fixture
def cross_compiler(tmp_path):
    """A cross compiler has no native CPU, so this one is not told to build for it."""
    path = tmp_path / "arm-cc"
    path.write_text(
        """#!/bin/sh
        for word; do shift; [ "$word" = -mcpu=native ] || set -- "$@" "$word"; done
        exec aarch64-linux-gnu-gcc "$@"
        """
    )
    path.chmod(0o700)
    return str(path)


# On Arm, a plain char has no sign unless the compiler is told otherwise.
SIGNED_CHAR = "bool test(u64 i) { char c = i; return c < -100 && '\\xff' < 0; }"


@pytest.mark.parametrize("source", [SIGNED_CHAR, Generator(1).file()], ids=["char", "generated"])
def test_a_function_has_the_same_meaning(file, cross_compiler, source):
    search = ("run", file(source), "--data", DATA.hex(), "--count", 1501, "--all", "-d", "cpu")
    expected = result_of(*search)["hits"]
    assert 0 < len(expected) < 1501
    for variant in ("unrolled", "plain"):
        outcome = on_arm(*search, "--variant", variant, "--json", CC=cross_compiler)
        assert json.loads(outcome.stdout)["hits"] == expected, outcome.stderr
