"""Searches huge ranges of nonces or keys, on CUDA, OpenCL and CPU vectors.

>>> import sluice
>>> sluice.solve(prefix=b"hello ", zero_bits=8).hits[0].hash[0]
0
"""

from sluice import _native, _nvrtc
from sluice._batch import solve_batch
from sluice._calls import bench, create2, devices, genesis, keysearch, merge, run, scan, solve
from sluice._errors import DeviceError, Error, InputError, SearchError
from sluice._options import DeviceOptions, SearchOptions
from sluice._results import (
    BenchResult,
    Device,
    DeviceReport,
    Hit,
    Progress,
    Result,
    Share,
    Spread,
    Tuning,
)

__all__ = [
    "BenchResult",
    "Device",
    "DeviceError",
    "DeviceOptions",
    "DeviceReport",
    "Error",
    "Hit",
    "InputError",
    "Progress",
    "Result",
    "SearchError",
    "SearchOptions",
    "Share",
    "Spread",
    "Tuning",
    "bench",
    "create2",
    "devices",
    "genesis",
    "keysearch",
    "merge",
    "run",
    "scan",
    "solve",
    "solve_batch",
]
__version__ = _native.version

_nvrtc.use_installed_wheels()
