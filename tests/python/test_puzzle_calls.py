"""Tests of `solve_batch` and `create2`."""

import pytest
from harness import result_of
from hashes import HASHES

import sluice


def test_a_batch_has_the_results_of_solve_in_order():
    puzzles = [{"prefix": str(n)} for n in range(50)] + [{"prefix_hex": "61", "ends_with": "00"}]
    results = sluice.solve_batch(iter(puzzles), prefix="unused", hash="md5", zero_bits=8)
    digests = [result.hits[0].hash for result in results]
    for n, result in enumerate(results[:-1]):
        assert (
            result.hits
            == sluice.solve(prefix=str(n), hash="md5", zero_bits=8, all=True, count=9999).hits[:1]
        )
    assert digests[-1] == HASHES["md5"](b"a" + results[-1].hits[0].nonce.encode())
    assert digests[-1][-1] == 0


def test_a_puzzles_rule_replaces_both_halves_of_a_common_one():
    common = {"bit_mask": b"\xff" + bytes(31), "equals": b"\x07" + bytes(31)}
    results = sluice.solve_batch([{}, {"match": "09"}, {"best": False}], **common)
    assert [result.hits[0].hash[0] for result in results] == [7, 9, 7]


def test_a_bad_puzzle_has_its_number_and_the_others_are_solved():
    bad = [{"zero_bits": 999}, {"zerobits": 1}, {"zero_bits": 1, "prefix": 5}, "text", {}]
    results = sluice.solve_batch([*bad, {"zero_bits": 1}])
    assert [type(result) for result in results] == [sluice.InputError] * 5 + [sluice.Result]
    assert [str(error).split(":")[0] for error in results[:5]] == [
        f"puzzle {n + 1}" for n in range(5)
    ]


def test_a_stop_ends_a_small_search_too():
    result = sluice.solve(zero_bits=200, count=60_000, time_limit=1e-9)
    assert (result.status, result.resume_from) == ("stopped", result.searched)
    rest = sluice.solve(zero_bits=200, start=result.resume_from, count=result.resume_count)
    assert (rest.status, result.searched + rest.searched) == ("exhausted", 60_000)


def test_create2_has_the_programs_hit():
    (expected,) = result_of("create2", "--init-code", "6000", "--ends-with", "c0d")["hits"]
    for code in (b"\x60\x00", "0x6000", "6000"):
        (hit,) = sluice.create2(init_code=code, ends_with="c0d").hits
        assert (hit.address, "0x" + hit.salt.hex()) == (expected["address"], expected["salt"])


def test_create2_reports_records_and_warns_of_needless_code():
    records = []
    with pytest.warns(RuntimeWarning, match="the init code is ignored"):
        result = sluice.create2(
            createx=True,
            create3=True,
            init_code="00",
            best=True,
            count=10**5,
            on_record=records.append,
        )
    addresses = [hit.address.lower() for hit in records]
    assert (records[-1:], addresses) == (result.hits, sorted(addresses, reverse=True))
