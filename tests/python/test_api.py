"""Tests whichever `sluice` package Python imports: the build tree's, or an installed one."""

import _thread
import dataclasses
import hashlib
import io
import multiprocessing
import pickle
import subprocess
import sys
import threading

import pytest
from Crypto.Cipher import AES
from harness import DEVICE, ROOT, result_of, run
from tqdm import tqdm

import sluice

ENDLESS = {"zero_bits": 99, "device": DEVICE}


def lowest_nonce(prefix):
    return sluice.solve(prefix=prefix, zero_bits=12).hits[0].index


def test_solve_gives_every_hit_that_hashlib_does():
    first = 2**64 - 3000
    result = sluice.solve(
        prefix="é",
        suffix=bytearray(b"!"),
        hash="sha1",
        match="0",
        start=first,
        all=True,
        device=DEVICE,
    )
    digests = {n: hashlib.sha1(f"é{n}!".encode()).digest() for n in range(first, 2**64)}
    assert [(hit.index, hit.nonce, hit.hash) for hit in result.hits] == [
        (n, str(n), digest) for n, digest in digests.items() if digest[0] < 16
    ]
    assert (result.status, result.searched, result.resume_from) == ("found", 3000, None)


def test_the_other_searches_find_their_answers():
    key = bytes(range(16))
    ciphertext = AES.new(key, AES.MODE_ECB).encrypt(bytes(16))
    found = sluice.keysearch(
        cipher="aes-128",
        key=bytes(2) + key[2:],
        key_mask=b"\xff\xff" + bytes(14),
        plaintext=bytes(16),
        ciphertext=ciphertext,
    )
    assert found.hits[0].key == key
    assert (
        sluice.run("bool test(u64 i, const u8* d) { return i == d[0]; }", data=b"*").hits[0].index
        == 42
    )
    block = sluice.genesis(message="hi", bits=0x1F00FFFF).hits[0]
    assert sluice.scan(header=block.header).hits[0].hash == block.hash


def test_a_function_takes_macros_and_expected_hits():
    search = {"source": "bool test(u64 i) { return i == KEY; }", "define": ["KEY=77"], "count": 99}
    assert sluice.run(**search, expect=[77]).hits[0].index == 77
    with pytest.raises(sluice.InputError, match="does not pass index 78"):
        sluice.run(**search, expect=[78])


def test_a_function_that_crashes_leaves_python_running_with_the_hits_so_far():
    source = "bool test(u64 i) { return 5000 / (5000 - i) == 2 && i % 500 == 0; }"
    with pytest.raises(sluice.SearchError, match="crashed at index 5000") as caught:
        sluice.run(source, all=True, count=10_000, device=DEVICE)
    assert [hit.index for hit in caught.value.so_far.hits] == [2500, 3000]


def test_devices_and_bench():
    assert [device.id for device in sluice.devices()] == [
        device["id"] for device in result_of("devices")["devices"]
    ]
    (row,) = sluice.bench("sha256", device="cpu", trials=1, seconds=0.05)
    assert (row.algorithm, row.device, row.rate.mean > 0) == ("sha256", "cpu", True)


def test_values_as_people_write_them_give_the_same_result():
    plain = sluice.solve(
        hash="sha256d", prefix=b"\xff\x00\xab", zero_bits=8, start=1000, count=4000, all=True
    )
    typed = sluice.solve(
        hash="SHA-256d",
        prefix_hex="0xff000xab",
        target="0x00" + "0x" + "ff" * 31,
        start=1e3,
        count="8k",
        shard="0/2",
        all=True,
        time_limit="1h30m",
        device="CPU",
    )
    assert (typed.hits, typed.searched) == (plain.hits, 4000)
    assert plain.hits


def test_none_and_an_empty_list_of_devices_select_the_default():
    expected = sluice.solve(zero_bits=8).hits
    unset = dict.fromkeys(sluice.SearchOptions.__annotations__)
    assert sluice.solve(zero_bits=8, **unset).hits == expected
    assert sluice.solve(zero_bits=8, device="").hits == expected


@pytest.mark.parametrize(
    ("keywords", "flags", "message"),
    [
        ({"algorithm": "sha1", "source": ""}, "-a sha1 --file /dev/null", "cannot be combined"),
        ({"zero_bits": 8, "source": ""}, "--zero-bits 8 --file /dev/null", "cannot be combined"),
        ({"data": b"\0"}, "--data 00", "data: can only be used with"),
        ({"block": 5}, "--block 5", "block: does not apply to sha256d"),
    ],
)
def test_bench_refuses_what_the_program_refuses(keywords, flags, message):
    assert message in run("bench", *flags.split()).stderr
    with pytest.raises(sluice.InputError, match=message):
        sluice.bench(**keywords)


def test_results_have_every_field_of_the_programs_json():
    search = result_of("solve", "--zero-bits", 99, "--time-limit", 0.01, "-d", "cpu")
    bench = result_of("bench", "-d", "cpu", "--trials", 1, "--seconds", 0.01)
    for printed, kind in [
        (search, sluice.Result),
        (search["devices"][0], sluice.DeviceReport),
        (bench["results"][0], sluice.BenchResult),
        (result_of("devices")["devices"][0], sluice.Device),
    ]:
        assert set(printed) <= {field.name for field in dataclasses.fields(kind)}


def test_a_result_says_what_was_resumed_and_what_each_device_did(tmp_path):
    search = {"zero_bits": 4, "count": 1000, "all": True, "checkpoint": tmp_path / "job.json"}
    first = sluice.solve(**search, device="cpu", variant="portable")
    (report,) = first.devices
    assert (first.resumed, report.hits, report.tuning.variant) == (0, len(first.hits), "portable")
    assert sluice.solve(**search).resumed == 1000


def test_the_last_devices_failure_carries_the_hits_so_far(breakable_opencl):
    script = f"""import pathlib, pickle, sys, sluice
def break_the_device(now):
    if now.hits > 2:
        pathlib.Path({str(breakable_opencl / "error")!r}).touch()
try:
    sluice.solve(hash="sha1", zero_bits=12, all=True, device="opencl:0", untuned=True,
                 on_progress=break_the_device)
except sluice.DeviceError as error:
    pickle.dump(error, sys.stdout.buffer)"""
    error = pickle.loads(subprocess.check_output([sys.executable, "-c", script], timeout=300))
    assert isinstance(error, sluice.SearchError)
    so_far = error.so_far
    expected = sluice.solve(hash="sha1", zero_bits=12, all=True, count=so_far.resume_from)
    assert so_far.hits == expected.hits != []
    assert so_far.devices[0].error


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({}, ValueError, "^zero_bits: is required, unless you give target or match or best"),
        ({"zero_bits": 300}, sluice.InputError, "^zero_bits: 300 is more than"),
        ({"best": True, "count": 2**64 + 1}, ValueError, "^count"),
        ({"best": True, "start": -1}, ValueError, "^start"),
        ({"best": True, "time_limit": float("nan")}, ValueError, "^time_limit"),
        ({"best": True, "count": 1.5}, ValueError, "^count: 1.5 is not a whole number"),
        ({"best": True, "start": 1e18}, ValueError, "^start: .* too large to be exact"),
        ({"best": True, "count": "1.500"}, ValueError, "^count: '1.500' is ambiguous"),
        ({"best": True, "count": True}, TypeError, "count must be int, not bool"),
        ({"best": True, "zero_bits": 8}, ValueError, "^best: cannot be combined with zero_bits"),
        ({"best": True, "prefix": "a", "prefix_hex": "61"}, ValueError, "^prefix_hex: cannot be"),
        ({"target": "00ff"}, TypeError, "target must be bytes or hex that starts with 0x"),
        ({"best": True, "shard": [0, 2]}, TypeError, "shard must be a tuple"),
        ({"best": True, "devcie": "cpu"}, TypeError, "unexpected keyword argument 'devcie'"),
        ({"best": True, "device": "cuda:99"}, RuntimeError, "cuda:99"),
        ({"zero_bits": 1, "progress": True}, TypeError, "^progress must be callable"),
        ({"zero_bits": 1, "checkpoint": "a\0b"}, ValueError, "^checkpoint.*zero byte"),
    ],
)
def test_mistakes_raise_ordinary_exceptions(keywords, error, message):
    with pytest.raises(error, match=message):
        sluice.solve(**keywords)


def test_a_caveat_is_a_warning():
    with pytest.warns(RuntimeWarning, match="false keys"):
        sluice.keysearch(cipher="rc4", key="????", plaintext=b"a", ciphertext=b"b")


def test_progress_fills_a_tqdm_bar():
    with tqdm(total=2**23, file=io.StringIO()) as bar:
        sluice.solve(**ENDLESS, count=2**23, progress=bar.update)
        assert bar.n == 2**23


def test_ctrl_c_stops_a_search_and_saves_it(tmp_path):
    path, running = tmp_path / "search.json", threading.Event()
    threading.Thread(target=lambda: running.wait() and _thread.interrupt_main()).start()
    with pytest.raises(KeyboardInterrupt):
        sluice.solve(**ENDLESS, checkpoint=path, progress=lambda _: running.set())
    assert (
        "before this run"
        in run("solve", "--zero-bits", 99, "--checkpoint", path, "--time-limit", 0.01).stderr
    )


def test_a_callbacks_exception_comes_out_and_the_engine_goes_on():
    with pytest.raises(ZeroDivisionError):
        sluice.solve(zero_bits=4, all=True, on_hit=lambda hit: 1 / 0)
    assert lowest_nonce(b"a") == next(
        n for n in range(10**6) if hashlib.sha256(b"a%d" % n).hexdigest() < "001"
    )


def test_other_threads_run_and_search_during_a_search():
    expected, found = lowest_nonce(b"b"), []
    other = threading.Timer(0.05, lambda: found.append(lowest_nonce(b"b")))
    other.start()
    # A callback in C gives the interpreter no chance to switch threads.
    result = sluice._native.Engine().solve(
        {**ENDLESS, "should_stop": found.__len__, "time_limit": 30}
    )
    assert (found, result.status) == ([expected], "stopped")
    assert result.seconds + result.setup_seconds < 30


def test_a_forked_child_can_search():
    expected = lowest_nonce(b"c")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(lowest_nonce, [b"c"]).get(60) == expected


def test_a_stopped_search_that_is_stuck_does_not_hold_up_the_next():
    script = """import os, sluice
endless = "bool test(u64 i) { volatile u64 x = i; while (x == 5000) {} return false; }"
sluice.run(endless, device="cpu", time_limit=0.5)
os._exit(len(sluice.solve(zero_bits=8, device="cpu").hits) + 10)"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 11


@pytest.mark.parametrize("callback", ["running.set()", "(running.set(), threading.Event().wait())"])
def test_python_exits_cleanly_under_a_daemon_threads_search(callback):
    script = f"""import sluice, threading
running = threading.Event()
keywords = dict(zero_bits=99, progress=lambda _: {callback})
threading.Thread(target=sluice.solve, kwargs=keywords, daemon=True).start()
running.wait()"""
    outcome = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (outcome.returncode, outcome.stderr) == (0, b"")


def test_the_package_and_the_library_have_one_version():
    assert f"project(sluice VERSION {sluice.__version__} " in (ROOT / "CMakeLists.txt").read_text()


def test_the_manuals_example_runs(capsys):
    for example in (ROOT / "docs" / "python.md").read_text().split("```python")[1:3]:
        exec(example.split("```")[0], {})
    exec((ROOT / "README.md").read_text().split("```python")[1].split("```")[0], {})
    nonce, digest = capsys.readouterr().out.split()
    assert hashlib.sha256(f"hello {nonce}".encode()).hexdigest() == digest


def test_children_keep_the_list_of_opencl_drivers(breakable_opencl, monkeypatch):
    (breakable_opencl / "cut").touch()
    monkeypatch.setenv("OCL_ICD_FILENAMES", "first.so:second.so")
    script = "import os, sluice; sluice.devices(); os.system('echo $OCL_ICD_FILENAMES')"
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed == "first.so:second.so\n"
