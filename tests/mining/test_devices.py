"""A GPU that errs or hangs under the miner. OpenCL is wrapped, so that a test can break it."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from conftest import run, until
from pools import BitcoinPool
from test_monitor import get

API = Path(__file__).parents[2] / "src" / "backend" / "opencl" / "api.hpp"

# No function has more than twelve arguments, and each is an integer or a pointer.
WRAPPER = r"""
#include <dlfcn.h>
#include <string.h>
#include <unistd.h>
#define FORWARD(name)                                                                          \
    long name(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j,  \
              long k, long l) {                                                                \
        const int launches = strcmp(#name, "clEnqueueNDRangeKernel") == 0;                     \
        while (launches && access(FOLDER "/hang", F_OK) == 0) pause();                         \
        if (launches && access(FOLDER "/error", F_OK) == 0) return -5;                         \
        return ((long (*)())dlsym(dlopen(REAL, RTLD_NOW), #name))(a, b, c, d, e, f, g, h, i,   \
                                                                  j, k, l);                    \
    }
"""

FAULTS = pytest.mark.parametrize(
    ("fault", "cause"), [("error", "OpenCL error -5"), ("hang", "did not answer")]
)


@pytest.fixture
def rig(cleanup, mine, tmp_path, monkeypatch):
    devices = json.loads(run("devices", "--json").stdout)["devices"]
    if not any(device["backend"] == "opencl" for device in devices):
        pytest.skip("there is no OpenCL device")
    real = subprocess.check_output(["cc", "-print-file-name=libOpenCL.so.1"], text=True).strip()
    forwards = "".join(f"FORWARD({name})\n" for name in re.findall(r", (cl\w+)\)", API.read_text()))
    subprocess.run(
        ["cc", "-shared", "-fPIC", f'-DREAL="{real}"', f'-DFOLDER="{tmp_path}"', "-xc", "-"]
        + ["-o", tmp_path / "libOpenCL.so.1"],
        input=(WRAPPER + forwards).encode(),
        check=True,
    )
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path), prepend=":")

    def start(devices):
        pool = cleanup.enter_context(BitcoinPool(difficulty=2**-12))
        flags = ("-u", "w", "--api", 0, "--device-timeout", 2)
        miner = mine("-a", "sha256d", "-o", pool.url, *flags, devices=devices)
        port = int(miner.said("listening", "http://").split(":")[-1].strip("/"))

        def card():
            return (json.loads(get(port, "/status.json")[1])["devices"] or [{}])[0]

        until(lambda: card().get("shares", {}).get("accepted"))
        return pool, miner, card

    return start


@FAULTS
def test_the_api_shows_a_failed_device_while_the_others_go_on(rig, tmp_path, fault, cause):
    pool, miner, card = rig("opencl:0,cpu")
    (tmp_path / fault).touch()
    until(lambda: card()["state"] == "failed")
    assert cause in card()["error"]
    job = pool.new_job()
    until(lambda: pool.shares_of(job))
    assert pool.bad == []
    miner.stop()


@FAULTS
def test_the_miner_exits_when_its_last_device_fails(rig, tmp_path, fault, cause):
    _, miner, _ = rig("opencl:0")
    (tmp_path / fault).touch()
    assert miner.process.wait(60) == 3
    miner.said("error", cause)
    assert json.load(miner.process.stdout)["total"]["state"] == "failed"
