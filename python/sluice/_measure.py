"""Listing and measuring devices."""

from typing import Unpack

from sluice._engines import borrowed, or_at_exit
from sluice._options import DeviceOptions
from sluice._results import BenchResult, Device


def devices() -> list[Device]:
    """Those that can be used. The command `sluice devices` says what the others lack."""
    with borrowed() as engine:
        return engine.devices()


def bench(
    algorithm: str = "sha256d",
    *,
    trials: int = 5,
    seconds: float = 1,
    block: int | None = None,
    block_step: int | None = None,
    dataset_size: int | None = None,
    nonce: str | None = None,
    nonce_offset: int | None = None,
    version_rolling: bool = False,
    zero_bits: int | None = None,
    source: str | None = None,
    data: bytes = b"",
    **options: Unpack[DeviceOptions],
) -> list[BenchResult]:
    """Measures an algorithm, or the function in `source`: on each device, and then in total."""
    options["should_stop"] = or_at_exit(options.get("should_stop"))
    request = dict(
        algorithm=algorithm,
        trials=trials,
        seconds=seconds,
        block=block,
        block_step=block_step,
        dataset_size=dataset_size,
        nonce=nonce,
        nonce_offset=nonce_offset,
        version_rolling=version_rolling,
        zero_bits=zero_bits,
        source=source,
        data=data,
    )
    with borrowed() as engine:
        return engine.bench({**request, **options})
