"""The offline searches. Each releases the GIL, and stops on Ctrl-C or a callback's exception."""

from collections.abc import Callable
from typing import Unpack

from sluice._engines import borrowed, or_at_exit, require_callable
from sluice._native import Engine
from sluice._options import SearchOptions
from sluice._results import Progress, Result


def solve(
    *,
    prefix: bytes | str = b"",
    suffix: bytes | str = b"",
    hash: str = "sha256",
    nonce: str = "decimal",
    zero_bits: int | None = None,
    target: bytes | None = None,
    match: str | None = None,
    best: bool = False,
    **options: Unpack[SearchOptions],
) -> Result:
    """Finds a nonce for which hash(prefix + nonce + suffix) meets the one rule that is given."""
    return _search(
        Engine.solve,
        options,
        prefix=_encoded(prefix),
        suffix=_encoded(suffix),
        hash=hash,
        nonce=nonce,
        zero_bits=zero_bits,
        target=target,
        match=match,
        best=best,
    )


def scan(
    *,
    header: bytes,
    algorithm: str = "sha256d",
    target: bytes | None = None,
    block: int | None = None,
    dataset_size: int | None = None,
    **options: Unpack[SearchOptions],
) -> Result:
    """Finds a nonce for a block header; or where there is a DAG, for the header's hash."""
    return _search(
        Engine.scan,
        options,
        header=header,
        algorithm=algorithm,
        target=target,
        block=block,
        dataset_size=dataset_size,
    )


def genesis(
    *,
    message: bytes | str,
    time: int | None = None,
    bits: int = 0x1D00FFFF,
    script: bytes | None = None,
    reward: int | None = None,
    **options: Unpack[SearchOptions],
) -> Result:
    """Builds and solves the first block of a chain like Bitcoin's."""
    return _search(
        Engine.genesis,
        options,
        message=_encoded(message),
        time=time,
        bits=bits,
        script=script,
        reward=reward,
    )


def keysearch(
    *,
    cipher: str,
    key: str | bytes,
    plaintext: bytes,
    ciphertext: bytes,
    key_mask: bytes | None = None,
    drop: int = 0,
    **options: Unpack[SearchOptions],
) -> Result:
    """Finds a key's unknown bits: each `?` in its hex, and each bit that `key_mask` sets."""
    return _search(
        Engine.keysearch,
        options,
        cipher=cipher,
        key=key.hex() if isinstance(key, bytes | bytearray) else key,
        plaintext=plaintext,
        ciphertext=ciphertext,
        key_mask=key_mask,
        drop=drop,
    )


def run(
    source: str, *, data: bytes = b"", name: str = "function.c", **options: Unpack[SearchOptions]
) -> Result:
    """Finds an index that passes `bool test(u64 index, const u8* data, u32 size)`.

    `source` is C, and runs with the rights of this process. Compile errors call it `name`.
    """
    return _search(Engine.run, options, source=source, data=data, name=name)


def _encoded(text: bytes | str) -> bytes:
    return text.encode() if isinstance(text, str) else text


def _search(
    method: Callable[[Engine, dict[str, object]], Result], options: SearchOptions, **request: object
) -> Result:
    progress = options.pop("progress", None)
    on_progress = options.get("on_progress")
    require_callable("progress", progress)
    require_callable("on_progress", on_progress)
    told = 0

    def advance(searched: int) -> None:
        nonlocal told
        if progress is not None and searched > told:
            progress(searched - told)
            told = searched

    def report(now: Progress) -> None:
        advance(now.searched)
        if on_progress is not None:
            on_progress(now)

    options["on_progress"] = report
    options["should_stop"] = or_at_exit(options.get("should_stop"))
    with borrowed() as engine:
        result = method(engine, {**request, **options})
    advance(result.searched)
    return result
