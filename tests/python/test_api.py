"""The module, from whichever `sluice` package the path gives."""

import _thread
import hashlib
import inspect
import io
import multiprocessing
import re
import subprocess
import sys
import threading
import tomllib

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


def test_devices_and_bench():
    assert [device.id for device in sluice.devices()] == [
        device["id"] for device in result_of("devices")["devices"]
    ]
    (row,) = sluice.bench("sha256", device="cpu", trials=1, seconds=0.05)
    assert (row.algorithm, row.device, row.rate.mean > 0) == ("sha256", "cpu", True)


@pytest.mark.parametrize("command", ["solve", "scan", "genesis", "keysearch", "run"])
def test_each_flag_has_its_keyword(command):
    flags = set(re.findall(r"^  (?:-\w,)?--([\w-]+)", run(command, "--help").stdout, re.MULTILINE))
    flags = {flag.replace("-", "_") for flag in flags if not re.search("hex|file|json|help", flag)}
    keywords = {
        *inspect.signature(getattr(sluice, command)).parameters,
        *sluice.SearchOptions.__annotations__,
    }
    assert len(flags) > 15
    assert flags <= keywords
    assert sluice.solve(zero_bits=1, **dict.fromkeys(sluice.SearchOptions.__annotations__)).hits


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({}, ValueError, "give exactly one rule"),
        ({"zero_bits": 300}, sluice.InputError, "^zero_bits: 300 is more than"),
        ({"best": True, "count": 2**64 + 1}, ValueError, "^count"),
        ({"best": True, "start": -1}, ValueError, "^start"),
        ({"best": True, "time_limit": float("nan")}, ValueError, "^time_limit"),
        ({"best": True, "count": 1e6}, TypeError, "count must be int, not float"),
        ({"target": "00ff"}, TypeError, "target must be bytes, not str"),
        ({"best": True, "shard": "0/2"}, TypeError, "shard must be a tuple"),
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
    assert (
        tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
        == sluice.__version__
    )


def test_the_manuals_example_runs(capsys):
    exec((ROOT / "docs" / "python.md").read_text().split("```python")[1].split("```")[0], {})
    nonce, digest = capsys.readouterr().out.split()
    assert hashlib.sha256(f"hello {nonce}".encode()).hexdigest() == digest


def test_children_keep_the_list_of_opencl_drivers(breakable_opencl, monkeypatch):
    (breakable_opencl / "cut").touch()
    monkeypatch.setenv("OCL_ICD_FILENAMES", "first.so:second.so")
    script = "import os, sluice; sluice.devices(); os.system('echo $OCL_ICD_FILENAMES')"
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed == "first.so:second.so\n"
