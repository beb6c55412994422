"""The searches of `sluice`, spread over the Ray cluster that `ray.init` has joined.

Ray runs the parts of the range. This process tracks which are done, writes any checkpoint, and
confirms every hit. Each search takes the same keywords as in `sluice`, except that `device` is
"all" (the default), "cpu", "gpu", "cuda" or "opencl". If the whole cluster fails, the search raises
`SearchError` with the hits so far.
"""

import functools
import os
import time
import warnings
from array import array
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ParamSpec, TypeAlias

import ray

import sluice
from sluice import DeviceError, InputError, Result, SearchError
from sluice._engines import require_callable
from sluice._native import read_init_code

__all__ = ["create2", "genesis", "keysearch", "run", "scan", "solve"]

_Arguments = ParamSpec("_Arguments")

_PART_SECONDS = 1.0
_TABLE_BYTES_PER_SECOND = 10**8
"""Each part loads the table anew, so it lasts one second longer for this much table."""
_FIRST_PART = 1024
_MAX_GROWTH = 16
_RETRIES = 10
_RECOUNT_SECONDS = 1.0
_FIRST_TIMEOUT = 10.0
_NOT_FOR_WORKERS = frozenset(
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
        "on_record",
        "output",
        "should_stop",
    ]
)

_Search = Callable[..., Result]


_Found: TypeAlias = "tuple[array[int], array[int]]"
"""The indices of a part's hits, and its counts as `Delegate::Finished` has them."""


@functools.lru_cache(maxsize=1)
def _fetch_table(reference: Any) -> bytes:
    table: bytes = ray.get(reference)
    return table


# Ray would show each task only its own GPU. But a driver reads such a variable only once, and
# ROCm's OpenCL reads another one, so every worker sees all the cards, and a part names its own.
_SHOW_ALL_GPUS = {
    f"RAY_EXPERIMENTAL_NOSET_{name}_VISIBLE_DEVICES": "1" for name in ("CUDA", "HIP", "ROCR")
}


def _own_gpu_number() -> int:
    """Returns the place of this task's GPU among those that the node's drivers list."""
    given = str(ray.get_gpu_ids()[0])
    for name in ("CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"):
        if given in (listed := os.environ.get(name, "").split(",")):
            return listed.index(given)
    return int(given)


class _Worker:
    """The state of a worker's process, which outlives its tasks."""

    has_gpu_failed = False


# By default Ray would end a worker after each task that had a GPU, losing its compiled kernels.
@ray.remote(max_calls=0)
def _search_part(search: _Search, keywords: dict[str, object]) -> tuple[_Found, int, float]:
    """Returns the results, the number of indices tested, and the time as a share of that wanted."""
    uses_gpu = keywords["device"] != "cpu"
    if uses_gpu:
        if _Worker.has_gpu_failed:
            # After a fault, CUDA works only in a new process, which Ray now starts for this part.
            # Exiting at the fault itself would have lost its message.
            os._exit(1)
        keywords["device"] = f"{keywords['device']}:{_own_gpu_number()}"
    table = b""
    if "table" in keywords:
        table = keywords["table"] = _fetch_table(keywords["table"])
    try:
        result = search(**keywords)
    except DeviceError:
        _Worker.has_gpu_failed = _Worker.has_gpu_failed or uses_gpu
        raise
    counts = array("Q", [] if result.hit_count is None else [result.hit_count])
    if result.histogram is not None:
        counts = result.histogram + array("Q", [result.outside])
    wanted_seconds = _PART_SECONDS + len(table) / _TABLE_BYTES_PER_SECOND
    return (result.indices, counts), result.searched, result.seconds / wanted_seconds


def _keywords_for_workers(keywords: dict[str, Any]) -> dict[str, Any]:
    """Replaces the names of files by their contents, so that every node has the same."""
    own = {
        name: value
        for name, value in keywords.items()
        if name not in _NOT_FOR_WORKERS and value is not None
    }
    if (table := own.get("table")) is not None:
        is_file = isinstance(table, str | os.PathLike)
        own["table"] = ray.put(Path(table).read_bytes() if is_file else bytes(table))
    if (path := own.pop("cipher_file", None)) is not None:
        own["cipher_source"] = Path(path).read_text("utf-8", "replace")
        own.setdefault("name", os.fspath(path))
    if (path := own.pop("init_code_file", None)) is not None:
        own["init_code"] = read_init_code(os.fsencode(path))
    return {**own, "arrays_only": True}


@dataclass
class _WorkerKind:
    """Either the cluster's GPUs or its CPUs. Each part runs on one device of one kind."""

    resource: str
    request: dict[str, Any]
    keywords: dict[str, object]
    part_size: int = _FIRST_PART
    parts_in_flight: int = 0


@dataclass
class _Part:
    start: int
    kind: _WorkerKind
    begun: float
    is_wanted: bool = True


def _kinds_for(device: str) -> list[_WorkerKind]:
    request = {"num_gpus": 1, "num_cpus": 0, "runtime_env": {"env_vars": _SHOW_ALL_GPUS}}
    gpus = _WorkerKind("GPU", request, {"device": "gpu" if device == "all" else device})
    cpus = _WorkerKind("CPU", {"num_cpus": 1}, {"device": "cpu", "threads": 1})
    choices = {"all": [gpus, cpus], "cpu": [cpus], "gpu": [gpus], "cuda": [gpus], "opencl": [gpus]}
    if device not in choices:
        raise InputError(f"device: {device!r} is not one of {', '.join(choices)}")
    return choices[device]


class _RayDelegate:
    """Runs the engine's parts as Ray tasks. `Delegate` in sluice/search.hpp has the contract."""

    def __init__(self, search: _Search, keywords: dict[str, Any]) -> None:
        self._search = search
        self._given = keywords
        self._kinds = _kinds_for(str(keywords.get("device") or "all").strip().lower())
        self.failure: tuple[str, Exception] | None = None
        """A message and its cause, once no kind of worker is left. The search must then stop."""
        self._in_flight: dict[Any, _Part] = {}
        self._timeout = _FIRST_TIMEOUT
        self._count_resources()
        if not any(self._resources.get(kind.resource) for kind in self._kinds):
            wanted = " or ".join(kind.resource for kind in self._kinds)
            raise DeviceError(f"the cluster has no {wanted}")

    @functools.cached_property
    def _keywords(self) -> dict[str, Any]:
        """These are made for the first part, by when the search has checked what was given."""
        return _keywords_for_workers(self._given)

    def room(self) -> int:
        return max((kind.part_size for kind in self._with_room()[:1]), default=0)

    def begin(self, start: int, count: int, score_limit: int | None) -> None:
        kind = self._with_room()[0]
        keywords = {**self._keywords, **kind.keywords, "start": start, "count": count}
        if score_limit is not None:
            keywords["score_limit"] = score_limit
        task = _search_part.options(
            **kind.request, max_retries=_RETRIES, retry_exceptions=[DeviceError]
        ).remote(self._search, keywords)
        self._in_flight[task] = _Part(start, kind, time.monotonic())
        kind.parts_in_flight += 1

    def cancel(self, start: int) -> None:
        for task, part in list(self._in_flight.items()):
            if part.start == start and part.is_wanted:
                self._forget(task)
                ray.cancel(task)

    def collect(self, seconds: float) -> "list[tuple[int, _Found | None]]":
        """Returns each finished part's start and results, with None for one that was not tested."""
        ready, _ = ray.wait(list(self._in_flight), timeout=seconds)
        if ready:
            ready, _ = ray.wait(list(self._in_flight), num_returns=len(self._in_flight), timeout=0)
        if time.monotonic() - self._counted > _RECOUNT_SECONDS:
            self._count_resources()
        finished = [(self._in_flight[task], self._finish(task)) for task in ready]
        wanted = [(part.start, found) for part, found in finished if part.is_wanted]
        return wanted + [(start, None) for start in self._release_overdue()]

    def close(self) -> None:
        for task in self._in_flight:
            ray.cancel(task)

    def _count_resources(self) -> None:
        """Caches the resources, which change as nodes come and go but are slow to ask for."""
        self._resources: dict[str, float] = ray.cluster_resources()
        self._counted = time.monotonic()

    def _release_overdue(self) -> list[int]:
        """Returns the starts of overdue parts, so that the other kind of worker can test them.

        A part is overdue when its kind has left the cluster, or is busy with another job. Its task
        stays queued, which keeps more parts from going to that kind until the task has run.
        """
        since = time.monotonic() - self._timeout
        overdue = [
            part
            for part in self._in_flight.values()
            if part.is_wanted and part.begun < since and self._has_other_than(part.kind)
        ]
        for part in overdue:
            part.is_wanted = False
        if overdue:
            self._timeout *= 2  # Otherwise a part that is merely slow would never finish.
        return [part.start for part in overdue]

    def _has_other_than(self, kind: _WorkerKind) -> bool:
        return any(k is not kind and self._resources.get(k.resource) for k in self._kinds)

    def _with_room(self) -> list[_WorkerKind]:
        """Returns the kinds that can take a part. Each device runs one and has one waiting."""
        return [
            kind
            for kind in self._kinds
            if self.failure is None
            and kind.parts_in_flight < 2 * self._resources.get(kind.resource, 0)
        ]

    def _forget(self, task: Any) -> _WorkerKind:
        kind = self._in_flight.pop(task).kind
        kind.parts_in_flight -= 1
        return kind

    def _finish(self, task: Any) -> "_Found | None":
        kind = self._forget(task)
        try:
            outcome: tuple[_Found, int, float] = ray.get(task)
        except ray.exceptions.RayError as error:
            cause = getattr(error, "cause", error)
            if isinstance(cause, InputError):
                raise cause from None
            problem = f"the cluster's {kind.resource}s failed: {cause}"
            if not self._has_other_than(kind):
                self.failure = (problem, error)
            elif any(other is kind for other in self._kinds):
                warnings.warn(f"{problem}; going on without them", RuntimeWarning, stacklevel=1)
                self._kinds = [other for other in self._kinds if other is not kind]
            return None
        found, searched, time_share = outcome
        growth = 1 / max(time_share, 1 / _MAX_GROWTH)
        size = min(max(int(searched * growth), 1), 2**64)
        # A part that ended early says little about what a longer one would do.
        kind.part_size = max(size, kind.part_size) if growth == _MAX_GROWTH else size
        return found


def _run_on_cluster(search: _Search, keywords: dict[str, Any]) -> Result:
    should_stop = keywords.get("should_stop")
    require_callable("should_stop", should_stop)
    with closing(_RayDelegate(search, keywords)) as delegate:

        def must_stop() -> bool:
            return delegate.failure is not None or (should_stop is not None and should_stop())

        result = search(**{**keywords, "should_stop": must_stop}, delegate=delegate)
    if delegate.failure is not None:
        problem, cause = delegate.failure
        raise SearchError(problem, result) from cause
    return result


def _distributed(search: Callable[_Arguments, Result]) -> Callable[_Arguments, Result]:
    @functools.wraps(search, assigned=("__name__", "__qualname__", "__doc__"))
    def on_the_cluster(*args: _Arguments.args, **keywords: _Arguments.kwargs) -> Result:
        if not ray.is_initialized():
            raise DeviceError("there is no cluster: call ray.init first")
        bound: _Search = functools.partial(search, *args)
        return _run_on_cluster(bound, keywords)

    return on_the_cluster


solve = _distributed(sluice.solve)
create2 = _distributed(sluice.create2)
scan = _distributed(sluice.scan)
genesis = _distributed(sluice.genesis)
keysearch = _distributed(sluice.keysearch)
run = _distributed(sluice.run)
