"""The searches of `sluice`, spread over the Ray cluster that `ray.init` has joined.

This process keeps the books and any checkpoint, and confirms every hit. Ray runs the parts.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ParamSpec

import ray

import sluice
from sluice import DeviceError, InputError, Result

__all__ = ["genesis", "keysearch", "run", "scan", "solve"]

_Arguments = ParamSpec("_Arguments")

_PART_SECONDS = 1.0
_FIRST_PART = 1024
_MOST_GROWTH = 16
_RETRIES = 10
_FOR_THE_DRIVER = frozenset(
    [
        "start",
        "count",
        "shard",
        "checkpoint",
        "time_limit",
        "device",
        "threads",
        "progress",
        "on_progress",
        "on_hit",
        "should_stop",
    ]
)

_Search = Callable[..., Result]


# By default Ray would end a worker after each task that had a GPU, and its kernels with it.
@ray.remote(max_calls=0, max_retries=_RETRIES)
def _search_part(search: _Search, keywords: dict[str, object]) -> tuple[list[int], int, float]:
    result = search(**keywords)
    return [hit.index for hit in result.hits], result.searched, result.seconds


@dataclass
class _Kind:
    """The cluster's GPUs or its CPUs. A part runs on one of them."""

    resource: str
    request: dict[str, Any]
    keywords: dict[str, object]
    part_size: int = _FIRST_PART
    parts_out: int = 0


def _kinds_for(device: str) -> list[_Kind]:
    """Ray shows a task its own GPU alone, as number 0."""
    gpu = f"{device}:0" if device in ("cuda", "opencl") else "0"
    gpus = _Kind("GPU", {"num_gpus": 1, "num_cpus": 0}, {"device": gpu})
    cpus = _Kind("CPU", {"num_cpus": 1}, {"device": "cpu", "threads": 1})
    choices = {"all": [gpus, cpus], "cpu": [cpus], "cuda": [gpus], "opencl": [gpus]}
    if device not in choices:
        raise InputError(f"device: {device!r} is not one of {', '.join(choices)}")
    return choices[device]


class _Parts:
    """The engine's delegate: see `Delegate` in sluice/search.hpp."""

    def __init__(self, search: _Search, keywords: dict[str, Any]) -> None:
        self._search = search
        self._keywords = {
            name: value for name, value in keywords.items() if name not in _FOR_THE_DRIVER
        }
        self._kinds = _kinds_for(keywords.get("device") or "all")
        self._out: dict[int, tuple[Any, _Kind]] = {}
        self._resources = ray.cluster_resources()
        if not any(self._resources.get(kind.resource) for kind in self._kinds):
            wanted = " or ".join(kind.resource for kind in self._kinds)
            raise DeviceError(f"the cluster has no {wanted}")

    def room(self) -> int:
        return max((kind.part_size for kind in self._with_room()[:1]), default=0)

    def begin(self, start: int, count: int) -> None:
        kind = self._with_room()[0]
        keywords = {**self._keywords, **kind.keywords, "start": start, "count": count}
        task = _search_part.options(**kind.request, retry_exceptions=[DeviceError]).remote(
            self._search, keywords
        )
        self._out[start] = task, kind
        kind.parts_out += 1

    def cancel(self, start: int) -> None:
        if start in self._out:
            ray.cancel(self._forget(start)[0])

    def collect(self, seconds: float) -> list[tuple[int, list[int]]]:
        starts = {task: start for start, (task, _) in self._out.items()}
        ready, _ = ray.wait(list(starts), timeout=seconds)
        if not ready:
            self._resources = ray.cluster_resources()  # Nodes come and go.
            return []
        ready, _ = ray.wait(list(starts), num_returns=len(starts), timeout=0)
        return [(starts[task], self._finish(starts[task])) for task in ready]

    def _with_room(self) -> list[_Kind]:
        """Each device has one part to run, and one waiting."""
        return [
            kind
            for kind in self._kinds
            if kind.parts_out < 2 * self._resources.get(kind.resource, 0)
        ]

    def _forget(self, start: int) -> tuple[Any, _Kind]:
        task, kind = self._out.pop(start)
        kind.parts_out -= 1
        return task, kind

    def _finish(self, start: int) -> list[int]:
        task, kind = self._forget(start)
        try:
            outcome: tuple[list[int], int, float] = ray.get(task)
        except sluice.Error:
            raise
        except ray.exceptions.RayError as error:
            raise DeviceError(
                f"the cluster gave up on the part from index {start}: {error}"
            ) from error
        hits, searched, seconds = outcome
        growth = _PART_SECONDS / max(seconds, _PART_SECONDS / _MOST_GROWTH)
        size = min(max(int(searched * growth), 1), 2**64)
        # A part that ended early says little about what a longer one would do.
        kind.part_size = max(size, kind.part_size) if growth == _MOST_GROWTH else size
        return hits


def _spread(search: Callable[_Arguments, Result]) -> Callable[_Arguments, Result]:
    @functools.wraps(search, assigned=("__name__", "__qualname__", "__doc__"))
    def on_the_cluster(*args: _Arguments.args, **keywords: _Arguments.kwargs) -> Result:
        if not ray.is_initialized():
            raise DeviceError("there is no cluster: call ray.init first")
        bound: _Search = functools.partial(search, *args)
        return bound(**keywords, delegate=_Parts(bound, keywords))

    return on_the_cluster


solve = _spread(sluice.solve)
scan = _spread(sluice.scan)
genesis = _spread(sluice.genesis)
keysearch = _spread(sluice.keysearch)
run = _spread(sluice.run)
