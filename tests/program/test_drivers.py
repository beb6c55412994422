"""GPU drivers that are fake, broken or missing."""

import json
import os
import re
import subprocess

import pytest
from harness import ROOT, run


def build_library(path, source, *flags):
    command = ["cc", "-shared", "-fPIC", "-xc", "-", "-xnone", "-o", path, *flags]
    subprocess.run(command, input=source, text=True, check=True)


@pytest.fixture
def libraries(tmp_path, monkeypatch):
    """A folder that the loader searches first."""
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path


@pytest.fixture
def fake_cuda(libraries, monkeypatch):
    source = (ROOT / "tests/support/fake_cuda.c").read_text()
    declarations = "".join(
        (ROOT / "src/backend/cuda" / name).read_text() for name in ("driver.hpp", "nvrtc.hpp")
    )
    for name in re.findall(r"X\(\w+, ((?:cu|nvrtc)\w+),", declarations):
        needs_no_context = re.match("nvrtc|cuInit|cuGetError|cuDevice|cuCtxDestroy", name)
        if f"int {name}(" not in source:
            source += f"{'SUCCEEDS' if needs_no_context else 'IN_CONTEXT'}({name})\n"
    build_library(libraries / "libcuda.so.1", source)
    monkeypatch.setenv("SLUICE_NVRTC", str(libraries / "libcuda.so.1"))


@pytest.mark.parametrize(
    "command",
    [
        ("solve", "--zero-bits", 8),
        ("tune",),
        ("explain", "-a", "sha256"),
        ("bench", "--ceilings"),
        ("bench", "--array", 1000),
    ],
    ids=lambda command: " ".join(map(str, command)),
)
def test_cuda_calls_leave_the_callers_context_alone(fake_cuda, command):
    outcome = run(*command, "-d", "cuda")
    assert "fake cuda:" not in outcome.stderr
    # The fake GPU computes nothing, so each command gets as far as checking a kernel's answer.
    assert outcome.returncode == 3, outcome.stderr
    assert re.search("self-test|wrong", outcome.stderr), outcome.stderr


def test_a_fault_says_that_the_process_must_be_restarted(fake_cuda, monkeypatch):
    monkeypatch.setenv("FAKE_CUDA_FAULT", "1")
    outcome = run("solve", "--zero-bits", 8, "-d", "cuda")
    assert outcome.returncode == 3
    assert "(CUDA error 700); this process must be restarted" in outcome.stderr


FAKE_NVML = """
int nvmlInit_v2(void) { return 0; }
int nvmlDeviceGetHandleByPciBusId_v2(char* address, void** card) { return *card = address, 0; }
int nvmlDeviceGetTotalEnergyConsumption(void) { return 3; }
int nvmlDeviceGetTemperature(void* card, int sensor, int* value) { return *value = 81, 0; }
int nvmlDeviceGetPowerUsage(void* card, int* value) { return *value = 120500, 0; }
int nvmlDeviceGetFanSpeed(void* card, int* value) { return *value = 45, 0; }
int nvmlDeviceGetClockInfo(void* card, int clock, int* value) { return *value = 1000 + clock, 0; }
"""


def test_the_miner_shows_what_nvml_reports(fake_cuda, libraries):
    build_library(libraries / "libnvidia-ml.so.1", FAKE_NVML)
    flags = ("-d", "cuda,cpu", "--threads", 1, "--max-temp", 80, "--time-limit", 0.5, "--json")
    outcome = run("mine", "-a", "sha256d", "--demo", *flags)
    card = json.loads(outcome.stdout)["devices"][0]
    keys = ("celsius", "watts", "fan_percent", "core_mhz", "memory_mhz", "pci_address")
    assert [card[key] for key in keys] == [81, 120.5, 45, 1000, 1002, "0001:01:01.0"]
    assert "cuda:0 is at 81 C, and pauses" in outcome.stderr


def test_the_example_unit_fails_where_no_gpu_works(libraries, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setenv("OCL_ICD_VENDORS", str(libraries / "none"))
    unit = (ROOT / "examples/sluice.service").read_text()
    command = re.search(r"^ExecStart=\S+ (.*)", unit, re.MULTILINE)[1]
    arguments = command.replace("${CREDENTIALS_DIRECTORY}", ".").split()
    outcome = run(*arguments, "--demo", "--api", 0, "--time-limit", 1, cwd=ROOT / "examples")
    assert (outcome.returncode, "'gpu' is not available" in outcome.stderr) == (3, True)
    assert "+tcp" not in (ROOT / "examples/rig.toml").read_text()


def build_with_a_missing_dependency(path):
    needed = path.with_name("libgone.so.1")
    build_library(needed, "int gone;", "-Wl,-soname,libgone.so.1")
    build_library(path, "extern int gone; int get(void) { return gone; }", needed)
    needed.unlink()


def missing():
    return "\n".join(json.loads(run("devices", "--json").stdout)["missing"])


@pytest.mark.parametrize("name", ["libcuda.so.1", "libOpenCL.so.1"])
@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (build_with_a_missing_dependency, "libgone.so.1: cannot open shared object file"),
        (lambda path: path.write_text(""), "file too short"),
        (lambda path: build_library(path, "int unrelated;"), "undefined symbol: c"),
    ],
    ids=["a missing dependency", "an empty file", "a missing function"],
)
def test_a_driver_that_cannot_be_loaded_gives_the_loaders_reason(libraries, name, make, reason):
    make(libraries / name)
    assert re.search(f"{name} is there but cannot be loaded: .*{reason}", missing())


def test_a_broken_cuda_driver_is_reported_when_no_device_was_named(libraries):
    (libraries / "libcuda.so.1").write_text("")
    outcome = run("solve", "--zero-bits", 90, "--nonce", "be64", "--time-limit", 0.1)
    assert "libcuda.so.1 is there but cannot be loaded" in outcome.stderr


def test_nvrtc_is_called_missing_only_if_it_is_not_there(fake_cuda, libraries, monkeypatch):
    monkeypatch.setenv("SLUICE_NVRTC", str(libraries / "libnvrtc.so.13"))
    assert "NVRTC was not found" in missing()
    build_with_a_missing_dependency(libraries / "libnvrtc.so.13")
    assert "libnvrtc.so.13 is there but cannot be loaded: libgone.so.1" in missing()


def test_a_vendors_opencl_driver_that_cannot_be_loaded_is_named(libraries, monkeypatch):
    if "libOpenCL.so.1 was not found" in missing():
        assert "opencl" not in os.environ.get("SLUICE_REQUIRE", "")
        pytest.skip("there is no OpenCL loader")
    build_with_a_missing_dependency(libraries / "libvendor.so")
    (libraries / "vendor.icd").write_text("libvendor.so\n")
    (libraries / "removed.icd").write_text("libremoved.so\n")
    monkeypatch.setenv("OCL_ICD_VENDORS", str(libraries))
    assert "libvendor.so is there but cannot be loaded: libgone.so.1" in missing()
    assert "libremoved.so" not in missing()
