"""Counts, histograms and rankings, compared with the same work in Python."""

import json
import math
import re
import signal
import subprocess
from collections import Counter

import numpy
import pytest
from functions import DEVICES
from harness import DEVICE, SLUICE, TIMEOUT, indices_saved_in, result_of, run, until

MIXER = """#include <sluice.h>
    static u32 mix(u64 i) { return (i * i * 0x9e3779b97f4a7c15 + i) >> 40; }
    bool test(u64 i) { return mix(i) % 3 == 0; }
    u64 score(u64 i) { return (u64)(1 + mix(i) % 1000) << 40; }
    void observe(u64 i) {
        tally(mix(i) % (BINS + 2));
        if (i % 2) tally(1), tally(i % 8 == 1 ? -1 : 0);
    }
"""
RANGES = [range(3, 70_004), range(2**32 - 100, 2**32 + 33), range(2**64 - 1001, 2**64)]


def mix(i):
    return (i * i * 0x9E3779B97F4A7C15 + i) % 2**64 >> 40


def score(i):
    return (1 + mix(i) % 1000) << 40


def count_in(indices):
    return sum(mix(i) % 3 == 0 for i in indices)


def tallies_in(indices, bins):
    """Returns the bins that are not empty, with those outside as the bin `bins`."""
    tallies = [mix(i) % (bins + 2) for i in indices]
    tallies += [bin for i in indices if i % 2 for bin in (1, bins if i % 8 == 1 else 0)]
    return Counter(min(bin, bins) for bin in tallies)


def tallies_of(result):
    counts = [*result["histogram"], result["outside"]]
    return Counter({bin: int(count) for bin, count in enumerate(counts) if count != "0"})


def ranking_of(result):
    return [(int(hit["index"]), int(hit["score"])) for hit in result["hits"]]


def ranking_in(indices, size, sign):
    competing = [(i, score(i)) for i in indices if mix(i) % 3 == 0]
    return sorted(competing, key=lambda pair: sign * pair[1])[:size]


def over(indices):
    return ("--start", indices[0], "--count", len(indices))


@pytest.fixture
def mixer(file):
    return lambda bins=10: ("run", file(MIXER), "-D", f"BINS={bins}")


@DEVICES
def test_a_count_is_exact(device, mixer):
    for indices in RANGES:
        result = result_of(*mixer(), *over(indices), "--count-hits", "-d", device, "-i", 12)
        assert (result["hit_count"], result["hits"]) == (str(count_in(indices)), [])
        share = count_in(indices) / len(indices)
        assert (result["share"], result["log2_share"]) == pytest.approx((share, math.log2(share)))
        assert result["interval"][0] < share < result["interval"][1]


# The bins lie in a GPU's shared memory, in its global memory, and in one set for all CPU threads.
@DEVICES
@pytest.mark.parametrize("bins", [1, 256, 5000, 2**18 + 1])
def test_a_histogram_is_exact(device, mixer, bins):
    for indices in RANGES[::2]:
        result = result_of(*mixer(bins), *over(indices), "--histogram", bins, "-d", device)
        assert len(result["histogram"]) == bins
        assert tallies_of(result) == tallies_in(indices, bins)


@pytest.mark.parametrize("variant", ["vector", "unrolled", "plain"])
def test_every_cpu_variant_counts_alike(mixer, variant):
    indices = RANGES[0]
    flags = (*mixer(), *over(indices), "-d", "cpu", "--threads", 3, "--variant", variant)
    assert result_of(*flags, "--count-hits")["hit_count"] == str(count_in(indices))
    assert tallies_of(result_of(*flags, "--histogram", 10)) == tallies_in(indices, 10)
    assert ranking_of(result_of(*flags, "--top", 40)) == ranking_in(indices, 40, -1)


def test_the_largest_histogram_is_exact(mixer, tmp_path):
    flags = ("--count", 5000, "--histogram", "2^24", "--output", tmp_path / "h.npy", "-d", DEVICE)
    command = [SLUICE, *map(str, (*mixer(2**24), *flags)), "--json"]
    assert subprocess.run(command, stdout=subprocess.DEVNULL, timeout=TIMEOUT).returncode == 0
    counts = numpy.load(tmp_path / "h.npy")
    expected = tallies_in(range(5000), 2**24)
    del expected[2**24]
    assert {bin: counts[bin] for bin in counts.nonzero()[0]} == expected


def test_a_bin_counts_past_32_bits(file):
    source = "#include <sluice.h>\nvoid observe(u64 i) { for (int k = 0; k < 64; k++) tally(0); }"
    flags = ("--count", 2**26 + 1, "--histogram", 1, "--grid-size", 1, "--max-latency", 5000)
    result = result_of("run", file(source), *flags, "-d", DEVICE)
    assert result["histogram"] == [str(2**32 + 64)]


@DEVICES
def test_a_function_with_loops_counts_too(device, file):
    source = """#include <sluice.h>
        static u64 next(u64 i) { return i % 2 ? 3 * i + 1 : i / 2; }
        bool test(u64 i) { u32 steps = 0; for (; i > 1; i = next(i)) steps++; return steps % 2; }
        void observe(u64 i) { for (; i > 1; i = next(i)) tally(i % 5); }"""

    def path(i):
        while i > 1:
            yield i
            i = 3 * i + 1 if i % 2 else i // 2

    paths = [list(path(i)) for i in range(3001)]
    flags = ("run", file(source), "--count", len(paths), "-d", device)
    assert result_of(*flags, "--count-hits")["hit_count"] == str(sum(len(p) % 2 for p in paths))
    expected = Counter(i % 5 for p in paths for i in p)
    assert tallies_of(result_of(*flags, "--histogram", 5)) == expected


@DEVICES
@pytest.mark.parametrize(("flag", "sign"), [("--top", -1), ("--bottom", 1)])
def test_a_ranking_is_exact_and_ties_go_to_the_lowest_index(device, mixer, flag, sign):
    for indices, size in zip(RANGES, (100, 1000, 1), strict=True):
        result = result_of(*mixer(), *over(indices), flag, size, "-d", device, "-i", 11)
        assert ranking_of(result) == ranking_in(indices, size, sign)
        assert result["devices"][0]["false_hits"] == "0"


def test_a_ranking_needs_no_test_and_ends_once_nothing_can_beat_it(file):
    source = file("u64 score(u64 i) { return (i + 5) % 100000; }")
    result = result_of("run", source, "--bottom", 2, "-d", DEVICE)
    assert (result["status"], ranking_of(result)) == ("found", [(99_995, 0), (199_995, 0)])
    limited = result_of("run", source, "--top", 9, "--score-limit", 99_998, "--count", 10**5)
    assert ranking_of(limited) == [(99_994, 99_999), (99_993, 99_998)]


@DEVICES
def test_hits_come_with_their_scores(device, mixer):
    result = result_of(*mixer(), "--count", 300, "--all", "--with-score", "-d", device)
    assert ranking_of(result) == [(i, score(i)) for i in range(300) if mix(i) % 3 == 0]


@DEVICES
def test_an_index_that_the_kernel_leaves_to_the_reference_is_counted_once(device, file):
    source = """#include <sluice.h>
        void observe(u64 i) {
            tally(0);
            volatile u8 local[300] = {0};
            tally(1 + 0 * local[i % 5000 == 77 ? 300 : i % 300]);
        }"""
    outcome = run("run", file(source), "--count", 20_000, "--histogram", 2, "-d", device, "--json")
    assert "at index 77, the function reads outside 'local'" in outcome.stderr
    assert json.loads(outcome.stdout)["histogram"] == ["20000", "20000"]


@DEVICES
def test_a_crash_keeps_exactly_the_results_below_it(device, file):
    source = file(MIXER.replace("{ return (i * i", "{ assert(i != 5000); return (i * i"))
    source.write_text("#include <assert.h>\n" + source.read_text())
    results = []
    for goal in (["--count-hits"], ["--histogram", 10], ["--top", 5]):
        outcome = run("run", source, "-DBINS=10", "--count", 2**20, *goal, "-d", device, "--json")
        assert outcome.returncode == -signal.SIGABRT
        results.append(json.loads(outcome.stdout))
        assert (results[-1]["searched"], results[-1]["resume_from"]) == ("5000", "5000")
    assert results[0]["hit_count"] == str(count_in(range(5000)))
    assert tallies_of(results[1]) == tallies_in(range(5000), 10)
    assert ranking_of(results[2]) == ranking_in(range(5000), 5, -1)


GOALS = pytest.mark.parametrize(
    "goal", [("--count-hits",), ("--histogram", 10), ("--top", 30)], ids=lambda goal: goal[0]
)


def findings_of(result):
    return [result.get(key) for key in ("status", "searched", "hits", "hit_count", "histogram")]


@GOALS
def test_a_killed_experiment_resumes_to_the_result_of_an_unbroken_one(mixer, tmp_path, goal):
    path = tmp_path / "state.json"
    search = (*mixer(), *goal, "-d", DEVICE)
    in_small_batches = [SLUICE, *map(str, search), "--count", "2^28", "-i", "8"]
    for _ in range(2):
        before = indices_saved_in(path)
        with subprocess.Popen([*in_small_batches, "--checkpoint", path]) as process:
            until(lambda old=before: indices_saved_in(path) > old)
            process.kill()
    assert json.loads(path.read_text())["version"] == 2
    resumed = result_of(*search, "--count", 2**28, "--checkpoint", path)
    assert int(resumed["devices"][0]["searched"]) < 2**28
    assert findings_of(resumed) == findings_of(result_of(*search, "--count", 2**28))


@GOALS
def test_shards_merge_to_the_result_of_the_whole(mixer, tmp_path, goal):
    search = (*mixer(), *goal, *over(RANGES[0]), "-d", DEVICE)
    paths = [tmp_path / f"part {number}.json" for number in range(3)]
    for number, path in enumerate(paths):
        result_of(*search, "--shard", f"{number}/3", "--checkpoint", path)
    assert findings_of(result_of("merge", *reversed(paths))) == findings_of(result_of(*search))

    partial = run("merge", *paths[:2], "--json")
    assert "no checkpoint has finished the 23334 indices from 46670" in partial.stderr
    assert (partial.returncode, json.loads(partial.stdout)["status"]) == (1, "stopped")
    twice = run("merge", *paths, paths[1])
    assert (twice.returncode, "both hold the 23334 indices" in twice.stderr) == (2, True)


@pytest.mark.parametrize("start", [1, 19])
def test_parts_that_share_one_index_do_not_merge(mixer, tmp_path, start):
    paths = [tmp_path / f"{first}.json" for first in (10, 100, start)]
    for path in paths:
        result_of(
            *mixer(), "--count-hits", "--start", path.stem, "--count", 10, "--checkpoint", path
        )
    assert "both hold the 1 indices" in run("merge", *paths).stderr


def test_a_finished_range_that_becomes_a_shard_is_not_the_whole(mixer, tmp_path):
    search = (*mixer(), "--count-hits", "--checkpoint", tmp_path / "part")
    result_of(*search, "--count", 100)
    result_of(*search, "--count", 200, "--shard", "0/2")
    assert "finished the 100 indices from 100" in run("merge", tmp_path / "part").stderr


def test_only_the_parts_of_one_experiment_merge(mixer, tmp_path):
    goals = [["--top", 1], ["--top", 2], ["--top", 1, "--score-limit", 1], ["--with-score"]]
    paths = [tmp_path / f"{number}.json" for number in range(len(goals))]
    for number, goal in enumerate(goals):
        result_of(
            *mixer(), *goal, "--start", 9 * number, "--count", 9, "--checkpoint", paths[number]
        )
    assert json.loads(paths[3].read_text())["version"] == 1
    for other, cause in zip(paths[1:], ("the top 2 of", "but", "can be merged"), strict=True):
        outcome = run("merge", paths[0], other)
        assert (outcome.returncode, cause in outcome.stderr) == (2, True), outcome.stderr
    outcome = run(*mixer(), "--top", 2, "--count", 9, "--checkpoint", paths[0])
    assert (outcome.returncode, "belongs to another search" in outcome.stderr) == (2, True)


def test_a_histogram_is_drawn_and_saved(mixer, tmp_path):
    search = (*mixer(), "--count", 1000, "--histogram", 10)
    expected = [tallies_in(range(1000), 10)[bin] for bin in range(10)]
    for name in ("h.csv", "h.npy", "h.HTML"):
        outcome = run(*search, "--output", tmp_path / name)
    rows = [line.split() for line in outcome.stdout.splitlines()]
    assert [(int(bin), int(count)) for bin, count, _ in rows] == list(enumerate(expected))
    assert [len(bar) for *_, bar in rows] == [round(50 * n / max(expected)) for n in expected]
    assert f"{tallies_in(range(1000), 10)[10]} tallies were past the last bin" in outcome.stderr

    assert numpy.load(tmp_path / "h.npy").tolist() == expected
    table = numpy.loadtxt(tmp_path / "h.csv", delimiter=",", skiprows=1, dtype=int)
    assert table.tolist() == [list(row) for row in enumerate(expected)]
    page = (tmp_path / "h.HTML").read_text()
    assert re.findall(r"<title>Bin \d+: (\d+)", page) == list(map(str, expected))
    assert not re.search("http|<script|src=", page)


def test_a_saved_histogram_neither_fills_a_log_nor_replaces_the_checkpoint(mixer, tmp_path):
    search = (*mixer(), "--count", 9, "--histogram", 4096)
    assert len(run(*search).stdout.splitlines()) == 4096
    assert len(run(*search, "--output", tmp_path / "h.npy").stdout.splitlines()) == 32
    both = run(*search, "--output", tmp_path / "h.csv", "--checkpoint", f"{tmp_path}/./h.csv")
    assert (both.returncode, "is also the checkpoint" in both.stderr) == (2, True)


def test_a_count_is_shown_as_a_power_of_two(file):
    source = file("bool test(u64 i) { return i % 1024 == 5; }")
    shown = run("run", source, "--count", 2**20, "--count-hits").stdout
    assert re.search(
        r"share +2\^-10.0+ = 0.000976.*\n95% interval +2\^-10.08\d* to 2\^-9.91", shown
    )
    outcome = run("run", source, "--count", 5, "--count-hits")
    assert (outcome.returncode, outcome.stdout.split()[:2]) == (1, ["hits", "0"])


@pytest.mark.parametrize(
    ("source", "flags", "cause"),
    [
        (MIXER, "--histogram 0", "--histogram: 0 is not between 1 and 16777216"),
        (MIXER, "--histogram 16777217", "--histogram: 16777217 is not between 1 and"),
        (MIXER, "--bottom 2^21", "--bottom: 2097152 is not between 1 and 1048576"),
        (MIXER, "--top 1 --bottom 1", "cannot be combined with --top"),
        (MIXER, "--count-hits --all", "--all: cannot be combined"),
        (MIXER, "--count-hits --with-score", "--with-score: needs hits"),
        (MIXER, "--histogram 4 --expect 1", "--expect: needs hits"),
        (MIXER, "--top 1 --sliced", "--sliced: is for searches and counts"),
        (MIXER, "--output h.csv", "can only be used with --histogram"),
        (MIXER, "--histogram 4 --output h.png", "must end in .csv, .npy or .html"),
        (MIXER, "--histogram 4 --output missing/h.csv", "--output: cannot write"),
        ("bool test(u64 i) { return 0; }", "--top 1", "must define u64 score(u64 index"),
        ("double score(u64 i) { return 0; }", "--top 1", "must define u64 score(u64 index"),
        ("u64 score(u64 i) { return 0; }", "--with-score", "must define bool test(u64 index"),
        ("void observe(u64 i) {}", "--histogram 4", "needs #include <sluice.h>"),
    ],
    ids=lambda value: "" if "(" in value else value,
)
def test_a_mistake_is_refused_with_its_cause(file, tmp_path, source, flags, cause):
    outcome = run("run", file(source), "-DBINS=4", *flags.split(), cwd=tmp_path)
    assert (outcome.returncode, cause in outcome.stderr) == (2, True), outcome.stderr


def test_a_signed_score_gets_a_warning(file):
    outcome = run("run", file("int score(u64 i) { return 1 - i; }"), "--top", 1, "--count", 4)
    assert (outcome.stdout, "signed type" in outcome.stderr) == (f"2 score={2**64 - 1}\n", True)
