"""Keywords that several calls share. Each mirrors the flag of its name, and None is its default."""

from collections.abc import Callable
from os import PathLike
from typing import TypedDict

from sluice._results import Hit, Progress


class DeviceOptions(TypedDict, total=False):
    device: str | None
    threads: int | None
    device_timeout: float | None
    variant: str | None
    block_size: int | None
    grid_size: int | None
    work_per_thread: int | None
    streams: int | None
    register_cap: int | None
    intensity: int | None
    max_latency: float | None
    """In milliseconds."""
    untuned: bool
    should_stop: Callable[[], bool] | None
    """Asked about every 20 ms. `threading.Event().is_set` stops a search on another thread."""


class SearchOptions(DeviceOptions, total=False):
    start: int | None
    count: int | None
    shard: tuple[int, int] | None
    all: bool
    checkpoint: str | PathLike[str] | None
    time_limit: float | None
    progress: Callable[[int], object] | None
    """Takes the number of indices searched since its last call, as `tqdm.update` does."""
    on_progress: Callable[[Progress], object] | None
    on_hit: Callable[[Hit], object] | None
    """Takes the hits in rising order as they become final, in place of `Result.hits`."""
