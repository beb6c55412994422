"""`keysearch --cipher-file`."""

import os
import stat

import pytest
from functions import DEVICES
from harness import DEVICE, ROOT, result_of, run

# A Feistel cipher with a block of 4 bytes and a key of 9.
CIPHER = """void encrypt(const u8* key, const u8* plaintext, u8* ciphertext) {
    u16 x = plaintext[0] << 8 | plaintext[1], y = plaintext[2] << 8 | plaintext[3];
    for (int round = 0; round < 27; round++) {
        const u16 next = y ^ rotl16(x * 40503u + key[round % 9], 5);
        y = x, x = next;
    }
    ciphertext[0] = x >> 8, ciphertext[1] = x, ciphertext[2] = y >> 8, ciphertext[3] = y;
}"""
KEY = bytes.fromhex("0123456789abcdef5a")
PLAINTEXT = b"twelve bytes"


def encrypt(key, text):
    blocks = b""
    for at in range(0, len(text), 4):
        x, y = divmod(int.from_bytes(text[at : at + 4], "big"), 2**16)
        for turn in range(27):
            mixed = (x * 40503 + key[turn % 9]) % 2**16
            x, y = y ^ (mixed << 5 | mixed >> 11) % 2**16, x
        blocks += (x << 16 | y).to_bytes(4, "big")
    return blocks


def search_of(path, key="01234567????cdef5a", plaintext=PLAINTEXT, ciphertext=None):
    texts = ("--plaintext", plaintext.hex())
    texts += ("--ciphertext", (ciphertext or encrypt(KEY, plaintext)).hex())
    return ("keysearch", "--cipher-file", path, "--key", key, *texts)


def keys_in(result):
    return [bytes.fromhex(hit["key"]) for hit in result["hits"]]


@DEVICES
def test_a_key_is_found_under_a_template_and_a_mask(device, file):
    search = search_of(file(CIPHER), key="0?23456789ab??ef5a")
    flags = ("--key-mask", "000000a50000000081", "--block-bytes", 4, "--all", "-d", device)
    result = result_of(*search, *flags)
    assert (keys_in(result), result["searched"]) == ([KEY], str(2**18))
    assert result["hits"][0]["index"] == str(0b0001_0111_11001101_00)


@DEVICES
def test_each_block_starts_with_a_clear_scratch(device, file):
    source = "#include <sluice.h>\n" + CIPHER.replace("= y;\n}", "= y + scratch()[key[4]]++;\n}")
    assert "scratch" in source
    assert keys_in(result_of(*search_of(file(source)), "--block-bytes", 4, "-d", device)) == [KEY]


@DEVICES
def test_a_short_text_gives_every_key_that_fits(device, file):
    block, known = PLAINTEXT[:4], encrypt(KEY, PLAINTEXT)[:1]
    search = search_of(file(CIPHER), "01234567?9??cdef5a", block, known)
    keys = [KEY[:4] + bytes([i // 256 * 16 + 9, i % 256]) + KEY[6:] for i in range(4096)]
    expected = [key for key in keys if encrypt(key, block)[:1] == known]
    assert keys_in(result_of(*search, "--all", "-d", device)) == expected
    assert "expect about 16 false keys" in run(*search).stderr


@DEVICES
def test_every_block_must_fit(device, file):
    wrong = encrypt(KEY, PLAINTEXT)[:-1] + b"?"
    search = search_of(file(CIPHER), ciphertext=wrong)
    result = result_of(*search, "--block-bytes", 4, "-d", device)
    assert (result["status"], result["devices"][0]["false_hits"]) == ("exhausted", "0")


def test_a_kernel_that_would_miss_the_key_fails_on_a_planted_one(file, tmp_path):
    # This compiler builds the reference as it should, and a kernel that passes no key.
    compiler = tmp_path / "bad-cc"
    compiler.write_text(
        """#!/bin/sh
        for word; do case $word in *.c) source=$word;; esac; done
        sed -i 's/^return v[0-9]* != 0 ? OUTCOME_PASS/return 0 ? OUTCOME_PASS/' "$source"
        exec cc "$@"
        """
    )
    compiler.chmod(0o700)
    search = search_of(file(CIPHER), plaintext=PLAINTEXT[:4])
    outcome = run(*search, "--variant", "unrolled", "-d", "cpu", env={**os.environ, "CC": compiler})
    assert (outcome.returncode, "failed its self-test" in outcome.stderr) == (3, True)


def test_a_cipher_that_only_the_cpu_can_run(file):
    source = CIPHER.replace("x * 40503u", "(unsigned __int128)x * 40503u")
    assert keys_in(result_of(*search_of(file(source)), "--block-bytes", 4)) == [KEY]


def test_rc4_as_a_file_finds_the_built_in_searchs_key():
    search = ("--key", "010203????", "--plaintext", "00" * 8, "--ciphertext", "b2396305f03dc027")
    own = ("--cipher-file", ROOT / "benchmarks" / "rc4_encrypt.c", "-d", DEVICE)
    hits = result_of("keysearch", *own, *search)["hits"]
    assert hits == result_of("keysearch", "--cipher", "rc4", *search)["hits"] != []


def test_the_checkpoint_is_private_and_belongs_to_one_cipher(file, tmp_path):
    path = tmp_path / "state.json"
    flags = ("--block-bytes", 4, "--checkpoint", path)
    assert run(*search_of(file(CIPHER)), *flags).returncode == 0
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert run(*search_of(file(CIPHER)), *flags).returncode == 0
    assert run(*search_of(file(CIPHER)), *flags, "-D", "OTHER").returncode == 2
    assert run(*search_of(file(CIPHER.replace("27", "28"))), *flags).returncode == 2


@pytest.mark.parametrize(
    ("source", "key", "flags", "cause"),
    [
        (CIPHER, "?" * 4 + "0" * 14, "", "`encrypt` does not set byte 4 of the ciphertext"),
        (
            CIPHER,
            "?" * 4 + "0" * 14,
            "--block-bytes 3",
            "mine.c:2: the cipher reads outside the plain",
        ),
        (
            CIPHER,
            "?" * 4 + "0" * 12,
            "--block-bytes 4",
            "reads outside the key; the search has a key of 8",
        ),
        (CIPHER, "????", "--block-bytes 5", "takes whole blocks of 5 bytes"),
        (CIPHER, "????", "--block-bytes 0", "--block-bytes: 0 is not between 1"),
        (CIPHER, "?" * 18, "", "72 bits are unknown, and the limit is 64"),
        (CIPHER, "????", "--cipher rc4", "cannot be combined with --cipher"),
        (CIPHER, "????", "--drop 1", "--drop: does not apply"),
        ("void encrypt(u8* block) {}", "????", "", "--cipher-file: must define void encrypt("),
    ],
    ids=lambda value: "" if "{" in value else value,
)
def test_a_mistake_is_refused_with_its_cause(file, source, key, flags, cause):
    outcome = run(*search_of(file(source), key), *flags.split())
    assert (outcome.returncode, cause in outcome.stderr) == (2, True), outcome.stderr
