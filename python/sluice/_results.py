"""What calls return. A new field goes last and has a default, so that callers keep working."""

import math
from array import array
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, slots=True)
class Hit:
    """An index that passes the test, as confirmed by the reference implementation."""

    index: int
    hash: bytes
    """The digest, in the byte order in which it is usually shown. It is empty if there is none."""
    details: dict[str, str]
    """The other fields that the hit has in the program's JSON."""
    score: int | None = None
    """The value of your function `score`, with `top`, `bottom` or `with_score`."""

    @property
    def nonce(self) -> str | None:
        """The nonce as the message has it, in hex if it is binary. `genesis` gives a decimal."""
        return self.details.get("nonce")

    @property
    def key(self) -> bytes | None:
        """The whole key, for `keysearch`."""
        return self._bytes("key")

    @property
    def header(self) -> bytes | None:
        """The serialised header with its nonce, for a block without a DAG."""
        return self._bytes("header")

    @property
    def mix_hash(self) -> bytes | None:
        """The mix hash, for an algorithm with a DAG."""
        return self._bytes("mix_hash")

    @property
    def salt(self) -> bytes | None:
        """The salt, for `create2`."""
        return self._bytes("salt")

    @property
    def address(self) -> str | None:
        """The contract's address with "0x" and its checksum, for `create2`."""
        return self.details.get("address")

    def _bytes(self, name: str) -> bytes | None:
        digits = self.details.get(name)
        return None if digits is None else bytes.fromhex(digits.removeprefix("0x"))


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a running search has come."""

    searched: int
    total: int
    hits: int
    rate: float
    """Indices per second. It is 0 while kernels are being prepared."""
    chance: float | None
    """The probability of a hit by now. It is None unless a hit is expected to end the search."""
    seconds_left: float | None
    """An estimate, if one can be made yet."""


@dataclass(frozen=True, slots=True)
class Tuning:
    """Launch settings. They change how fast a search runs, but never what it finds."""

    variant: str
    block_size: int
    grid_size: int
    """0 means twice as many blocks as the GPU holds at once."""
    work_per_thread: int
    """0 means that the time of a launch decides."""
    streams: int
    register_cap: int
    """0 means no cap."""


@dataclass(frozen=True, slots=True)
class DeviceReport:
    """What one device did in a search."""

    id: str
    searched: int
    false_hits: int
    """Hits that the device reported and the reference refused. Distrust a device that has any."""
    error: str | None
    """Why the device dropped out, if it did."""
    hits: int = 0
    """Hits that the reference confirmed."""
    seconds: float = 0
    """The time from its first batch to its last."""
    build_seconds: float = 0
    """The time that its last dataset took to build."""
    tuning: Tuning | None = None
    """The settings that it last ran with, if it ran."""


@dataclass(frozen=True, slots=True)
class Share:
    """The fraction of indices that pass, and the ends of Wilson's 95% confidence interval."""

    value: float
    low: float
    high: float

    @property
    def log2(self) -> float:
        """The value as a power of two. It is minus infinity if no index passed."""
        return math.log2(self.value) if self.value > 0 else -math.inf


@dataclass(frozen=True, slots=True)
class Result:
    """The outcome of a search."""

    status: Literal["found", "exhausted", "stopped"]
    hits: list[Hit]
    """In rising order, or the best first with `top` or `bottom`. After a stop, `all` gives every
    hit before `resume_from`, and a single hit may not be the lowest."""
    searched: int
    seconds: float
    """The time spent searching and verifying."""
    rate: float
    """Indices per second in this run."""
    setup_seconds: float
    """The time spent opening devices, and compiling and self-testing kernels."""
    resume_from: int | None
    """After a stop, the `start` from which to go on, with `resume_count` as the `count`."""
    resume_count: int
    devices: list[DeviceReport]
    resumed: int = 0
    """How many of the `searched` indices were tested by earlier runs with the same checkpoint."""
    hit_count: int | None = None
    """With `count_hits`, how many of the `searched` indices pass."""
    share: Share | None = None
    """With `count_hits`, the estimate of the probability that an index passes."""
    histogram: "array[int] | None" = None
    """With `histogram`, the count in each bin. `numpy.asarray` takes it without a copy."""
    outside: int = 0
    """With `histogram`, the tallies that were past the last bin."""
    indices: "array[int]" = field(default_factory=lambda: array("Q"), repr=False)
    """The index of each hit. `numpy.asarray` takes it without a copy."""
    scores: "array[int]" = field(default_factory=lambda: array("Q"), repr=False)
    """The score of each hit, if hits have scores."""


@dataclass(frozen=True, slots=True)
class Device:
    """A device that can search."""

    id: str
    """The name that the keyword `device` takes, such as "cuda:0"."""
    backend: Literal["cpu", "cuda", "opencl"]
    name: str
    gpu: bool
    architecture: str
    """For example "sm_90", or the CPU's family. It is empty if it is not known."""
    driver: str
    units: int
    """Multiprocessors, compute units or CPU threads."""
    memory_bytes: int
    features: list[str]
    """The instruction sets that a CPU can use."""
    pci_address: str = ""
    """For example "0000:01:00.0". It is empty if it is not known."""
    max_block_size: int = 0
    """It is 0 on the CPU, which has no blocks."""
    max_buffer_bytes: int = 0
    """The largest single allocation."""
    shared_bytes: int = 0
    """The shared memory that one block may use."""


@dataclass(frozen=True, slots=True)
class Spread:
    """The lowest, mean and highest value over the trials."""

    min: float
    mean: float
    max: float


@dataclass(frozen=True, slots=True)
class BenchResult:
    """What a benchmark measured on one device, or on all together."""

    algorithm: str
    device: str
    """A device's id, or "total"."""
    rate: Spread
    """Indices per second."""
    hits: int
    """Hits that the reference confirmed."""
    expected_hits: float
    """The number of hits that so much work gives on average."""
    watts: float | None
    """It is None, like `joules_per_hash`, unless NVML can measure the device."""
    joules_per_hash: float | None
    build_seconds: float = 0
    """The time that the device took to build its dataset, if it built one."""
    longest_pause: float = 0
    """The longest time at the start of a trial for which no device worked, in seconds."""
