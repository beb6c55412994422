"""The searches of `sluice`, spread over the Ray cluster that `ray.init` has joined.

This process keeps the books and any checkpoint, and confirms every hit. Ray runs the parts.
"""

import functools
import time
import warnings
from collections.abc import Callable
from contextlib import closing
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
_RECOUNT_SECONDS = 1.0
_FIRST_PATIENCE = 10.0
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
@ray.remote(max_calls=0)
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


@dataclass
class _Part:
    start: int
    kind: _Kind
    begun: float
    is_wanted: bool = True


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
        self._out: dict[Any, _Part] = {}
        self._patience = _FIRST_PATIENCE
        self._count_resources()
        if not any(self._resources.get(kind.resource) for kind in self._kinds):
            wanted = " or ".join(kind.resource for kind in self._kinds)
            raise DeviceError(f"the cluster has no {wanted}")

    def room(self) -> int:
        return max((kind.part_size for kind in self._with_room()[:1]), default=0)

    def begin(self, start: int, count: int) -> None:
        kind = self._with_room()[0]
        keywords = {**self._keywords, **kind.keywords, "start": start, "count": count}
        task = _search_part.options(
            **kind.request, max_retries=_RETRIES, retry_exceptions=[DeviceError]
        ).remote(self._search, keywords)
        self._out[task] = _Part(start, kind, time.monotonic())
        kind.parts_out += 1

    def cancel(self, start: int) -> None:
        for task, part in list(self._out.items()):
            if part.start == start and part.is_wanted:
                self._forget(task)
                ray.cancel(task)

    def collect(self, seconds: float) -> list[tuple[int, list[int] | None]]:
        """None in place of a part's hits gives it back."""
        ready, _ = ray.wait(list(self._out), timeout=seconds)
        if ready:
            ready, _ = ray.wait(list(self._out), num_returns=len(self._out), timeout=0)
        if time.monotonic() - self._counted > _RECOUNT_SECONDS:
            self._count_resources()
        finished = [(self._out[task], self._finish(task)) for task in ready]
        wanted = [(part.start, hits) for part, hits in finished if part.is_wanted]
        return wanted + [(start, None) for start in self._give_up_overdue()]

    def close(self) -> None:
        for task in self._out:
            ray.cancel(task)

    def _count_resources(self) -> None:
        """Nodes come and go. Each count is a call to the cluster's head."""
        self._resources: dict[str, float] = ray.cluster_resources()
        self._counted = time.monotonic()

    def _give_up_overdue(self) -> list[int]:
        """Lets the other kind have the parts of one that has gone, or is held by another job.

        Their tasks stay, and keep more from being sent that way until they have run.
        """
        since = time.monotonic() - self._patience
        overdue = [
            part
            for part in self._out.values()
            if part.is_wanted and part.begun < since and self._has_other_than(part.kind)
        ]
        for part in overdue:
            part.is_wanted = False
        if overdue:
            self._patience *= 2  # Or a test that is merely slow would never finish.
        return [part.start for part in overdue]

    def _has_other_than(self, kind: _Kind) -> bool:
        return any(k is not kind and self._resources.get(k.resource) for k in self._kinds)

    def _with_room(self) -> list[_Kind]:
        """Each device has one part to run, and one waiting."""
        return [
            kind
            for kind in self._kinds
            if kind.parts_out < 2 * self._resources.get(kind.resource, 0)
        ]

    def _forget(self, task: Any) -> _Kind:
        kind = self._out.pop(task).kind
        kind.parts_out -= 1
        return kind

    def _finish(self, task: Any) -> list[int] | None:
        kind = self._forget(task)
        try:
            outcome: tuple[list[int], int, float] = ray.get(task)
        except ray.exceptions.RayError as error:
            cause = getattr(error, "cause", error)
            if isinstance(cause, InputError):
                raise cause from None
            problem = f"the cluster's {kind.resource}s failed: {cause}"
            if not self._has_other_than(kind):
                raise DeviceError(problem) from error
            if any(other is kind for other in self._kinds):
                warnings.warn(f"{problem}; going on without them", RuntimeWarning, stacklevel=1)
                self._kinds = [other for other in self._kinds if other is not kind]
            return None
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
        with closing(_Parts(bound, keywords)) as parts:
            return bound(**keywords, delegate=parts)

    return on_the_cluster


solve = _spread(sluice.solve)
scan = _spread(sluice.scan)
genesis = _spread(sluice.genesis)
keysearch = _spread(sluice.keysearch)
run = _spread(sluice.run)
