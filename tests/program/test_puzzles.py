"""Tests of `solve`: its hashes against other code, its rules, nonces, input and output."""

import itertools
import json
import random
import string
import subprocess

import pytest
from harness import SLUICE, indices_in, result_of, run
from hashes import HASHES


def batch(lines, *flags):
    """Returns the outcome of a batch on standard input, and its results."""
    text = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)
    outcome = run("solve", "--batch", "-", *flags, input=text)
    return outcome, [json.loads(line) for line in outcome.stdout.splitlines()]


def lowest_nonce(name, prefix, passes, suffix=b""):
    return next(n for n in itertools.count() if passes(HASHES[name](prefix + b"%d" % n + suffix)))


def test_other_code_checks_every_hash():
    refusal = run("solve", "--hash", "none", "--best").stderr
    assert refusal.strip().partition("one of ")[2].split(", ") == list(HASHES)


@pytest.mark.parametrize("name", HASHES)
def test_a_hash_agrees_with_other_code_at_every_length(name):
    generator = random.Random(1)
    sizes = [(size, 0) for size in range(280)] + [(3, size) for size in range(0, 280, 7)]
    sizes += [(1023, 0), (1024, 0), (2047, 1), (5000, 7000), (2**16, 2**16 + 1)]
    parts = [(generator.randbytes(before), generator.randbytes(after)) for before, after in sizes]
    lines = [{"prefix_hex": prefix.hex(), "suffix_hex": suffix.hex()} for prefix, suffix in parts]
    outcome, results = batch(lines, "--hash", name, "--zero-bits", 4)
    assert outcome.returncode == 0, outcome.stderr
    for (prefix, suffix), result in zip(parts, results, strict=True):
        nonce = lowest_nonce(name, prefix, lambda digest: digest[0] < 16, suffix)
        digest = HASHES[name](prefix + b"%d" % nonce + suffix).hex()
        assert result["hits"] == [{"index": str(nonce), "hash": digest, "nonce": str(nonce)}]


@pytest.mark.parametrize(
    ("flags", "passes"),
    [
        (("--ends-with", "0xA?c"), lambda value: value & 0xF0F == 0xA0C),
        (("--trailing-zero-bits", 9), lambda value: value % 512 == 0),
        (("--at-least", "ff8" + "0" * 29), lambda value: value >= 0xFF8 << 116),
        (
            ("--bit-mask", f"{0x83 << 120 | 0x1F:032x}", "--equals", f"{0x81 << 120 | 2:032x}"),
            lambda value: value & (0x83 << 120 | 0x1F) == 0x81 << 120 | 2,
        ),
    ],
)
def test_a_rule_applies_to_the_digest_as_it_is_printed(flags, passes):
    result = result_of("solve", "--hash", "md5", "--prefix", "x", "--count", 5000, "--all", *flags)
    values = (int(HASHES["md5"](b"x%d" % n).hex(), 16) for n in range(5000))
    assert indices_in(result) == [n for n, value in enumerate(values) if passes(value)] != []


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--ends-with", "0" * 65), "--ends-with: needs 1 to 64 digits, not 65"),
        (("--hash", "md5", "--trailing-zero-bits", 129), "more than the digest's 128 bits"),
        (("--hash", "sha512", "--at-least", "00" * 32), "--at-least: needs 128 hex digits, not 64"),
        (("--bit-mask", "ff" * 32), "--equals: needs 64 hex digits, not 0"),
        (("--bit-mask", ""), "--bit-mask: needs 64 hex digits, not 0"),
        (("--equals", "ff" * 32), "--equals: can only be used with --bit-mask"),
        (("--bit-mask", "0f" * 32, "--equals", "0f" * 31 + "10"), "outside the mask, in byte 32"),
        (("--zero-bits", 1, "--ends-with", "0"), "cannot be combined with --zero-bits"),
        (("--best", "--nonce", "chars:z-a:4"), "the range 'z-a' runs backwards"),
        (("--best", "--nonce", "chars:a-fa:4"), "'a' is in the alphabet twice"),
        (("--best", "--nonce", "alphabet:a-zA-Z:4"), "write chars:a-zA-Z:4"),
        (("--best", "--print", "salt"), "is not one of index, hash, nonce"),
        (("--best", "--print", "hash", "--json"), "--print: cannot be combined with --json"),
        (("--best", "--prefix-file", "-", "--suffix-file", "-"), "can be read only once"),
        (("--batch", "-", "--checkpoint", "x"), "cannot be combined with --batch"),
        (("--batch", "."), "--batch: cannot read '.' as a file"),
    ],
)
def test_bad_input_is_refused(flags, cause):
    outcome = run("solve", *flags, input="x")
    assert (outcome.returncode, cause in outcome.stderr) == (2, True), outcome.stderr


def test_a_checkpoint_knows_the_whole_rule_of_a_long_digest(tmp_path):
    flags = ("--hash", "sha512", "--count", 9, "--checkpoint", tmp_path / "saved")
    assert run("solve", *flags, "--ends-with", "aaaa").returncode == 1
    assert "belongs to another search" in run("solve", *flags, "--ends-with", "aaab").stderr


def nonces_of(form):
    outcome = run("solve", "--zero-bits", 0, "--all", "--nonce", form, "--print", "nonce")
    return "".join(outcome.stdout.splitlines()), outcome.stderr


@pytest.mark.parametrize(
    ("typed", "symbols"),
    [
        ("a-zA-Z0-9", string.ascii_letters + string.digits),
        ("-a-c", "-abc"),
        ("x-z_-", "xyz_-"),
        ("9-;", "9:;"),
    ],
)
def test_chars_has_ranges(typed, symbols):
    nonces, messages = nonces_of(f"chars:{typed}:1")
    assert (nonces, "warning" in messages) == (symbols, False)


@pytest.mark.parametrize(
    ("form", "symbols", "meant"),
    [
        ("alphabet:alnum:1", "alnum", "a-zA-Z0-9"),
        ("chars:alnum:1", "alnum", "a-zA-Z0-9"),
        ("alphabet:a-z:1", "a-z", "a-z"),
        ("chars:a-c,0-1:1", "abc,01", "a-c0-1"),
        ("chars:\\d:1", "\\d", "0-9"),
        ("chars:A-z:1", bytes(range(65, 123)).decode(), "A-Za-z"),
        ("chars:[0-9]:1", "[0123456789]", "0-9"),
    ],
)
def test_an_alphabet_that_looks_like_another_notation_gets_a_warning(form, symbols, meant):
    nonces, messages = nonces_of(form)
    assert (nonces, f"write chars:{meant}:1" in messages) == (symbols, True)


def test_print_gives_only_its_fields_and_a_dash_reads_standard_input():
    nonce = lowest_nonce("sha256", b"a\0\r\nb", lambda digest: digest[0] == 0)
    command = [SLUICE, "solve", "--prefix-file", "-", "--zero-bits", "8", "--print", "nonce,hash"]
    digest = HASHES["sha256"](b"a\0\r\nb%d" % nonce).hex()
    assert subprocess.check_output(command, input=b"a\0\r\nb").decode() == f"{nonce} {digest}\n"


def test_standard_input_is_checked_as_a_file_is():
    flags = ("solve", "--suffix-file", "-", "--zero-bits", 1)
    assert "standard input are used, including a final newline" in run(*flags, input="a\n").stderr
    assert "longer than the limit of 1 MiB" in run(*flags, input="a" * (2**20 + 1)).stderr


def test_best_shows_its_records():
    outcome = run("solve", "--best", "--count", 5000, "--print", "hash")
    records = [line for line in outcome.stderr.splitlines() if line.startswith("best so far")]
    assert outcome.stdout.strip() in records[-1]


def test_a_line_of_a_batch_replaces_the_flags():
    lines = [{}, {"prefix_hex": "62"}, {"ends-with": "ff", "hash": "md5", "start": None}, {}]
    outcome, results = batch(lines, "--prefix", "a", "--zero-bits", 8)
    first = lowest_nonce("sha256", b"a", lambda digest: digest[0] == 0)
    second = lowest_nonce("sha256", b"b", lambda digest: digest[0] == 0)
    third = lowest_nonce("md5", b"a", lambda digest: digest[-1] == 255)
    assert [indices_in(result) for result in results] == [[first], [second], [third], [first]]
    assert outcome.returncode == 0


def test_a_line_may_give_half_of_a_mask_and_its_value():
    low, high, zeros = "0f" + "00" * 31, "f0" + "00" * 31, "00" * 32
    lines = [{"equals": "03" + "00" * 31}, {"bit_mask": high}]
    _, results = batch(lines, "--bit-mask", low, "--equals", zeros)
    first = lowest_nonce("sha256", b"", lambda digest: digest[0] % 16 == 3)
    second = lowest_nonce("sha256", b"", lambda digest: digest[0] < 16)
    assert [indices_in(result) for result in results] == [[first], [second]]


def test_an_empty_batch_gets_a_warning():
    assert "has no puzzles" in batch([" "])[0].stderr


BAD_LINES = {
    "prefix = a": "the line is not valid JSON",
    '{"zero_bits": 1}\0{}': "the line is not UTF-8 text",
    '{"zero_bits": 1} {}': "the line is not valid JSON",
    "[" * 100_000: "the line is not a JSON object",
    "5": "the line is not a JSON object",
    '{"prefix": "a"}': "zero_bits: is required",
    '{"zerobits": 1}': "zerobits: is not a key of a puzzle",
    '{"\\u001b[2J": 1}': "\\x1b[2J: is not a key",
    '{"zero_bits": 1, "zero-bits": 2}': "zero_bits: is given twice",
    '{"zero_bits": 1, "prefix": 1.50}': "prefix: must be a string",
    '{"zero_bits": {}}': "zero_bits: must be a number or a string",
    '{"zero_bits": 1.5}': "zero_bits: ",
    '{"best": "false"}': "best: must be true or false",
    '{"zero_bits": 300}': "zero_bits: 300 is more than",
    '{"zero_bits": 1, "match": "0"}': "match: cannot be combined with zero_bits",
    '{"zero_bits": 1, "prefix_file": "README.md"}': "prefix_file: is not a key",
    '{"zero_bits": 1, "checkpoint": "saved"}': "checkpoint: is not a key",
}


def test_a_bad_line_is_reported_by_its_number_and_the_others_are_solved():
    outcome, results = batch([line for bad in BAD_LINES for line in (bad, {"zero_bits": 1})])
    assert [result["status"] for result in results] == ["error", "found"] * len(BAD_LINES)
    assert [result["line"] for result in results] == list(range(1, len(results) + 1))
    for result, cause in zip(results[::2], BAD_LINES.values(), strict=True):
        assert result["error"].startswith(cause)
        assert f"line {result['line']}: {cause}" in outcome.stderr
    assert outcome.returncode == 2


def test_a_batch_prints_one_line_for_each_puzzle_whatever_happens_to_it():
    lines = '{"start": 18446744073709551615}\n\n{"count": 1, "match": "ffff"}\n{"start": 1e3}'
    flags = ("solve", "--batch", "-", "--zero-bits", 0, "--print", "nonce")
    outcome = run(*flags, input=lines)
    assert (outcome.stdout, outcome.returncode) == ("18446744073709551615\n\n1000\n", 1)
    assert run(*flags, input="x\n{}").stdout == "\n0\n"
    assert (
        "all: cannot be false" in run(*flags, "--all", "--count", 2, input='{"all": false}').stderr
    )


def test_a_batch_file_may_be_saved_by_windows(tmp_path):
    path = tmp_path / "puzzles.jsonl"
    lines = '{"prefix": "\u00e9"}\r\n \r\n{"prefix": "b"}\r\n'
    flags = ("solve", "--batch", path, "--zero-bits", 8, "--print", "nonce")
    path.write_bytes(lines.encode("utf-8-sig"))
    nonces = [lowest_nonce("sha256", p.encode(), lambda digest: digest[0] == 0) for p in "\u00e9b"]
    assert run(*flags).stdout.split() == list(map(str, nonces))
    path.write_bytes(lines.encode("utf-16"))
    assert "UTF-16" in run(*flags).stderr
    path.write_bytes(lines.encode("cp1252"))
    assert "line 1: the line is not valid JSON in UTF-8" in run(*flags).stderr


def test_a_batch_answers_each_line_before_it_reads_the_next():
    command = [SLUICE, "solve", "--batch", "-", "--zero-bits", "0", "--print", "index"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as solver:
        for start in (5, 6):
            solver.stdin.write(b'{"start": %d}\n' % start)
            solver.stdin.flush()
            assert int(solver.stdout.readline()) == start
