"""Running the program. SLUICE names it, SLUICE_DEVICE its device, and SLUICE_SOAK=1 asks for the
long forms of the endurance tests."""

import json
import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
SLUICE = os.environ.get("SLUICE", str(ROOT / "build" / "sluice"))
DEVICE = os.environ.get("SLUICE_DEVICE", "cpu")
SOAK = os.environ.get("SLUICE_SOAK") == "1"
# Seconds after which a wait fails. On a busy machine PoCL takes a minute to compile some kernels.
HUNG = 180
os.environ["XDG_CACHE_HOME"] = str(Path(SLUICE).parent / "test-cache")
# PoCL would compile each kernel a second time, for its block size.
os.environ["POCL_WORK_GROUP_SPECIALIZATION"] = "0"


def until(condition):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + HUNG
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


def run(*arguments, **settings):
    command = [SLUICE, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=HUNG, **settings)


def result_of(*arguments):
    outcome = run(*arguments, "--json")
    assert outcome.returncode in (0, 1), outcome.stderr
    return json.loads(outcome.stdout)


def indices_in(result):
    return [int(hit["index"]) for hit in result["hits"]]


def shell(script, folder, **variables):
    """Runs a script that must succeed, with the program on its PATH, and returns its output."""
    path = f"{Path(SLUICE).parent}:{os.environ['PATH']}"
    environment = {
        **os.environ,
        "PATH": path,
        **{name: str(value) for name, value in variables.items()},
    }
    command = ["bash", "-euo", "pipefail", "-c", script]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True, timeout=HUNG)
