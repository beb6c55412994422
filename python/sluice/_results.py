"""What calls return. The native module fills these in by position."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Hit:
    """An index that the reference has confirmed."""

    index: int
    hash: bytes
    """As it is usually shown; empty where there is none."""
    details: dict[str, str]
    """The other fields of the command's JSON."""

    @property
    def nonce(self) -> str | None:
        """As it stands in the message: text as it is, binary in hex."""
        return self.details.get("nonce")

    @property
    def key(self) -> bytes | None:
        return self._bytes("key")

    @property
    def header(self) -> bytes | None:
        return self._bytes("header")

    @property
    def mix_hash(self) -> bytes | None:
        return self._bytes("mix_hash")

    def _bytes(self, name: str) -> bytes | None:
        return bytes.fromhex(self.details[name]) if name in self.details else None


@dataclass(frozen=True, slots=True)
class Progress:
    searched: int
    total: int
    hits: int
    rate: float
    """Indices a second; 0 while kernels are being prepared."""
    chance: float | None
    """That a hit would have come by now, when one should end the search."""
    seconds_left: float | None


@dataclass(frozen=True, slots=True)
class DeviceReport:
    id: str
    searched: int
    false_hits: int
    """Refused by the reference. Distrust a device that has any."""
    error: str | None


@dataclass(frozen=True, slots=True)
class Result:
    status: Literal["found", "exhausted", "stopped"]
    hits: list[Hit]
    searched: int
    seconds: float
    rate: float
    setup_seconds: float
    resume_from: int | None
    """After a stop, the `start` from which to go on, with `resume_count` as the `count`."""
    resume_count: int
    devices: list[DeviceReport]


@dataclass(frozen=True, slots=True)
class Device:
    id: str
    backend: Literal["cpu", "cuda", "opencl"]
    name: str
    gpu: bool
    architecture: str
    driver: str
    units: int
    memory_bytes: int
    features: list[str]


@dataclass(frozen=True, slots=True)
class Spread:
    min: float
    mean: float
    max: float


@dataclass(frozen=True, slots=True)
class BenchResult:
    algorithm: str
    device: str
    rate: Spread
    hits: int
    expected_hits: float
    watts: float | None
    joules_per_hash: float | None
