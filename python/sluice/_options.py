"""Keywords that several calls share. Each works like the program's flag of the same name."""

from collections.abc import Callable
from os import PathLike
from typing import Protocol, TypeAlias, TypedDict

from sluice._results import Hit, Progress

Number: TypeAlias = int | float | str
"""A number, or text that the program would take for it, such as "10M", "4GiB" or "5m"."""

Hex: TypeAlias = bytes | str
"""Bytes, or their hex in a str that starts with "0x". Several such values may be joined."""

FilePath: TypeAlias = str | PathLike[str]


class Buffer(Protocol):
    """An object that exposes its bytes, such as `bytes`, an `array.array` or a numpy array."""

    def __buffer__(self, flags: int, /) -> memoryview: ...


class DeviceOptions(TypedDict, total=False):
    """Which devices to use, and how to launch kernels on them. None selects a default."""

    device: str | None
    """A comma-separated list of "cpu", "gpu", "cuda", "opencl", "cuda:0", a GPU's number or "all".
    The default is every GPU, or else the CPU."""
    threads: Number | None
    """CPU threads. The default is one for each CPU."""
    device_timeout: Number | None
    """Stop using a device that does not respond for this many seconds. The default is 30."""
    variant: str | None
    """The kernel variant. `sluice selftest` lists them."""
    block_size: Number | None
    """Threads in each GPU block."""
    grid_size: Number | None
    """Blocks in each GPU launch."""
    work_per_thread: Number | None
    """Give a GPU thread at most this many items in each launch."""
    streams: Number | None
    """Batches in flight on each device."""
    register_cap: Number | None
    """Give a thread at most this many registers (NVIDIA only)."""
    intensity: Number | None
    """Put at most 2**intensity indices in a batch."""
    max_latency: Number | None
    """Keep at most this many milliseconds of work in flight on a device. The default is 50."""
    untuned: bool
    """Do not use stored tuning results, and do not tune while searching."""
    should_stop: Callable[[], bool] | None
    """Called about every 20 ms; a true value stops the work. Pass a `threading.Event`'s `is_set`
    to stop a search from another thread."""


class SearchOptions(DeviceOptions, total=False):
    """The keywords of every search.

    A search releases the GIL, and calls its callbacks on the calling thread. It returns a `Result`,
    whose `hits` is empty if nothing was found. It raises `InputError` for an invalid value or
    combination, `DeviceError` if a device is missing, and `SearchError` if it fails midway. Ctrl-C
    or an exception in a callback stops the search, saves any checkpoint, and is then raised.
    """

    start: Number | None
    """The first index to test. The default is 0."""
    count: Number | None
    """The number of indices to test. The default is all from `start` on."""
    shard: tuple[int, int] | str | None
    """(i, n) or "i/n" splits the range into n parts, and tests only part i, counting from 0."""
    all: bool
    """Report every hit in rising order, not only the lowest."""
    checkpoint: FilePath | None
    """Save progress in this file, and resume from it if it exists."""
    time_limit: Number | None
    """Stop after this many seconds, including the time to set up."""
    progress: Callable[[int], object] | None
    """Called with the number of indices searched since its last call, as `tqdm.update` expects."""
    on_progress: Callable[[Progress], object] | None
    """Called about ten times a second."""
    on_hit: Callable[[Hit], object] | None
    """Called with each hit once it is final. The result then holds no hits."""
    on_record: Callable[[Hit], object] | None
    """In a search for the best digest or address, called with each hit that is the best so far."""
    arrays_only: bool
    """Leave `Result.hits` empty, and give the hits only in `Result.indices` and `Result.scores`.
    This saves time and memory when there are millions."""
