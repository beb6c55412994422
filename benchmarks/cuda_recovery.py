"""Measures how soon the miner is back at work after a real fault, and a real hang, on a CUDA card.

    python3 benchmarks/cuda_recovery.py build/sluice kawpow fault hang

It mines on the built-in pool. The faults stay inside the miner's own CUDA context.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any


def build_stand_in(folder: Path) -> None:
    """The stand-in defines one function, and depends on the real driver for the others."""
    loader = "import ctypes; ctypes.CDLL('libcuda.so.1'); print(open('/proc/self/maps').read())"
    maps = subprocess.check_output([sys.executable, "-c", loader], text=True)
    real = re.findall(r"/\S*/libcuda\.so\S*", maps)[0]
    compiler = ["cc", "-std=gnu17", "-shared", "-fPIC"]
    # Linking with this empty library records the real driver's full path as a dependency.
    empty = str(folder / "empty.so")
    subprocess.run([*compiler, "-xc", "/dev/null", f"-Wl,-soname,{real}", "-o", empty], check=True)
    command = [*compiler, f'-DREAL="{real}"', f'-DFOLDER="{folder}"']
    command += [str(Path(__file__).with_name("cuda_fault.c")), "-Wl,--no-as-needed", empty]
    subprocess.run([*command, "-o", str(folder / "libcuda.so.1")], check=True)


def measure(program: str, algorithm: str, faults: list[str], folder: Path) -> None:
    path = f"{folder}:{os.environ.get('LD_LIBRARY_PATH', '')}"
    command = [program, "mine", "-a", algorithm, "--demo", "-d", "cuda:0", "--json"]
    command += ["--status-interval", "0.5", "--time-limit", str(20 + 25 * len(faults))]
    miner = subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"LD_LIBRARY_PATH": path},
    )

    def wait_for(kind: str) -> Any:
        for line in miner.stderr or []:
            event = json.loads(line) if line.startswith("{") else {"event": "error"}
            if event["event"] in ("warning", "error", "restarted", "disconnected"):
                print("   ", line.strip(), flush=True)
            if event["event"] == kind:
                return event
        raise SystemExit(f"the miner ended before the event '{kind}'")

    try:
        for fault in faults:
            wait_for("accepted")
            for _ in range(4):
                wait_for("status")
            (folder / fault).touch()
            started = time.monotonic()
            wait_for("restarted")
            share = wait_for("accepted")
            seconds = time.monotonic() - started
            print(
                f"{fault}: share {share['accepted']} was accepted {seconds:.1f} s later", flush=True
            )
    finally:
        miner.terminate()
        miner.communicate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        build_stand_in(Path(temporary))
        measure(sys.argv[1], sys.argv[2], sys.argv[3:], Path(temporary))
