"""The package's calls. Their keywords follow the tables in src/api/options/.

Each call passes on `locals()`, so a keyword needs to be written only in the signature.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from sluice._engines import borrow_engine, require_callable, stopping_at_exit
from sluice._errors import InputError
from sluice._native import Engine
from sluice._options import Buffer, DeviceOptions, FilePath, Hex, Number, SearchOptions
from sluice._results import BenchResult, Device, Progress, Result

if sys.version_info >= (3, 11):
    from typing import Unpack
else:
    from typing_extensions import Unpack


def solve(
    *,
    prefix: bytes | str | None = None,
    suffix: bytes | str | None = None,
    prefix_hex: bytes | str | None = None,
    suffix_hex: bytes | str | None = None,
    hash: str = "sha256",
    nonce: str = "decimal",
    zero_bits: Number | None = None,
    target: Hex | None = None,
    match: str | None = None,
    best: bool = False,
    ends_with: str | None = None,
    trailing_zero_bits: Number | None = None,
    at_least: Hex | None = None,
    bit_mask: Hex | None = None,
    equals: Hex | None = None,
    **options: Unpack[SearchOptions],
) -> Result:
    """Finds the lowest nonce for which hash(prefix + nonce + suffix) meets a rule.

    Give exactly one of the rules from `zero_bits` to `bit_mask`.

    Args:
        prefix: Up to 1 MiB that comes before the nonce. A str is encoded as UTF-8.
        suffix: Up to 1 MiB that comes after the nonce.
        prefix_hex: The prefix as a str of hex digits, in place of `prefix`.
        suffix_hex: The suffix as a str of hex digits, in place of `suffix`.
        hash: Any hash that `sluice solve --help` lists, such as "sha1" or "keccak256".
        nonce: How the nonce is written: "decimal", "hex", "le32", "be32", "le64", "be64",
            "alphabet:CHARS:LENGTH", or "chars:SET:LENGTH" with ranges, as in "chars:a-zA-Z0-9:4".
        zero_bits: The digest must start with this many zero bits.
        target: The digest must be at most this big-endian value of the same length.
        match: The digest must start with these hex digits; "?" matches any digit.
        best: Find the lowest digest within the range or the time limit.
        ends_with: The digest must end with these hex digits; "?" matches any digit.
        trailing_zero_bits: The digest must end with this many zero bits.
        at_least: The digest must be at least this big-endian value of the same length.
        bit_mask: The digest's bits under this mask of the same length must be those of `equals`.
        equals: See `bit_mask`.
        **options: See `SearchOptions`, which also describes the result and the exceptions.
    """
    return _search(Engine.solve, locals())


def create2(
    *,
    deployer: bytes | str | None = None,
    init_code: bytes | str | None = None,
    init_code_file: FilePath | None = None,
    init_code_hash: bytes | str | None = None,
    constructor_args: bytes | str | None = None,
    create3: bool = False,
    createx: bool = False,
    caller: bytes | str | None = None,
    chain_id: Number | None = None,
    salt_prefix: bytes | str | None = None,
    salt: bytes | str | None = None,
    starts_with: str | None = None,
    ends_with: str | None = None,
    matching: str | None = None,
    case_sensitive: bool = False,
    hook_flags: Number | None = None,
    leading_zero_bytes: Number | None = None,
    zero_bytes: Number | None = None,
    either: bool = False,
    zero_digits: Number | None = None,
    best: bool = False,
    most_zero_bytes: bool = False,
    most_zero_digits: bool = False,
    **options: Unpack[SearchOptions],
) -> Result:
    """Finds a salt that gives a contract an address that meets all the rules that you give.

    A hit has `salt` and `address`. Addresses, code and salts are bytes, or a str of hex digits.

    Args:
        deployer: The contract that deploys. The default is CreateX with `createx`, and otherwise
            the deterministic deployment proxy that Foundry uses.
        init_code: The code that creates the contract.
        init_code_file: Read the init code from Foundry's, Hardhat's or solc's output.
        init_code_hash: The Keccak-256 hash of the init code.
        constructor_args: The constructor's ABI-encoded arguments, which follow the init code.
        create3: Deploy through Solady's CREATE3 proxy, which needs no init code.
        createx: Guard the salt as CreateX does.
        caller: Start the salt with this address, and not with 20 zero bytes.
        chain_id: Use CreateX's protection against redeploying on another chain.
        salt_prefix: The 4 bytes between the caller and the index.
        salt: Only compute the address that this salt gives.
        starts_with: The address must start with these hex digits; "?" matches any digit.
        ends_with: The address must end with these hex digits.
        matching: The address must match these 40 digits; "X" or "?" matches any digit.
        case_sensitive: The letters of a pattern must also have their case in the address.
        hook_flags: The address's lowest 14 bits, for a hook of Uniswap v4.
        leading_zero_bytes: The address must start with at least this many zero bytes.
        zero_bytes: The address must have at least this many zero bytes, anywhere.
        either: Meeting one of `leading_zero_bytes` and `zero_bytes` is enough.
        zero_digits: The address must have at least this many zero digits, anywhere.
        best: Find the lowest address within the range or the time limit.
        most_zero_bytes: Like `best`, but find the address with the most zero bytes.
        most_zero_digits: Like `best`, but find the address with the most zero digits.
        **options: See `SearchOptions`, which also describes the result and the exceptions.
    """
    return _search(Engine.create2, locals())


def scan(
    *,
    header: Hex,
    algorithm: str = "sha256d",
    target: Hex | None = None,
    block: Number | None = None,
    dataset_size: Number | None = None,
    **options: Unpack[SearchOptions],
) -> Result:
    """Finds the lowest nonce with which a block header meets its target.

    Args:
        header: The serialised header, whose nonce is ignored. An algorithm with a DAG takes the
            header's 32-byte hash instead, and also needs `target` and `block`. "fishhash" takes
            the whole header, and no `block`.
        algorithm: Any that `sluice scan --help` lists, such as "sha256d" or "kawpow".
        target: 32 big-endian bytes. The default is the target in the header.
        block: The block number, for an algorithm with a DAG.
        dataset_size: Use a DAG of this many bytes instead of the real one (for tests).
        **options: See `SearchOptions`, which also describes the result and the exceptions.
    """
    return _search(Engine.scan, locals())


def genesis(
    *,
    message: bytes | str | None = None,
    time: Number | None = None,
    bits: int | str = 0x1D00FFFF,
    script: Hex | None = None,
    reward: Number | None = None,
    pubkey: Hex | None = None,
    input_script: Hex | None = None,
    block_version: Number = 1,
    **options: Unpack[SearchOptions],
) -> Result:
    """Builds and solves the first block of a chain like Bitcoin's. A hit's `details` hold it.

    Args:
        message: Up to 91 bytes to put in the coinbase.
        time: The block's Unix time, which advances by a second whenever the nonces run out. The
            default is now, but a checkpoint, a shard or a cluster needs it to be given.
        bits: The target in compact form, as an int, as 8 hex digits, or as 9 or 10 decimal ones.
        script: The output script that receives the reward. The default is Bitcoin's.
        reward: The reward in satoshis. The default is 50 coins.
        pubkey: Pay the reward to this public key, in place of `script`.
        input_script: The coinbase's whole input script, in place of `message`.
        block_version: The block's version.
        **options: See `SearchOptions`, which also describes the result and the exceptions.
    """
    return _search(Engine.genesis, locals())


def keysearch(
    *,
    cipher: str | None = None,
    key: str | bytes,
    plaintext: Hex,
    ciphertext: Hex,
    key_mask: Hex | None = None,
    drop: Number = 0,
    cipher_file: FilePath | None = None,
    cipher_source: str | None = None,
    block_bytes: Number | None = None,
    name: str | None = None,
    define: Sequence[str] = (),
    include_folder: Sequence[FilePath] = (),
    **options: Unpack[SearchOptions],
) -> Result:
    """Finds up to 64 unknown bits of a key from known plaintext. A hit's `key` is the whole key.

    It issues a RuntimeWarning if the known text is too short to single out one key.

    Args:
        cipher: "rc4" or "aes-128". Give this, `cipher_file` or `cipher_source`.
        key: The key as bytes, or in hex with "?" for each unknown digit.
        plaintext: Up to 1,024 bytes. A block cipher needs whole blocks, and takes each by itself.
        ciphertext: The ciphertext of all of the plaintext, or of its start.
        key_mask: A mask as long as the key, whose set bits are unknown too.
        drop: Skip this many bytes of RC4's keystream, up to 65,536.
        cipher_file: A C file that defines
            `void encrypt(const u8* key, const u8* plaintext, u8* ciphertext)` for one block. It
            runs with the permissions of this process.
        cipher_source: The text of such a file.
        block_bytes: The size of that cipher's block. The default is the whole plaintext.
        name: As for `run`.
        define: As for `run`.
        include_folder: As for `run`.
        **options: See `SearchOptions`, which also describes the result and the exceptions.
    """
    return _search(Engine.keysearch, locals())


def run(
    source: str,
    *,
    data: Hex = b"",
    name: str = "function.c",
    define: Sequence[str] = (),
    include_folder: Sequence[FilePath] = (),
    expect: Sequence[Number] = (),
    table: FilePath | Buffer | None = None,
    sliced: bool = False,
    count_hits: bool = False,
    histogram: Number | None = None,
    output: FilePath | None = None,
    top: Number | None = None,
    bottom: Number | None = None,
    score_limit: Number | None = None,
    with_score: bool = False,
    **options: Unpack[SearchOptions],
) -> Result:
    """Finds the lowest index for which your own C function returns true, or runs an experiment.

    The function runs with the permissions of this process. If it crashes or does not return, the
    call raises `SearchError` with the hits below that index.

    Args:
        source: C that defines `bool test(u64 index, const u8* data, u32 size)`. If it does not
            compile, the call raises `InputError`.
        data: Up to 2,048 bytes to pass to the function.
        name: The file name that messages show. Headers in quotes are looked for in its folder.
        define: Macros to define, each as "NAME" or "NAME=VALUE".
        include_folder: More folders to look for headers in.
        expect: Known hits, which each device must find before it gets work.
        table: The bytes that `table_u8`, `table_u32` and `table_u64` read, or a file of them. A
            buffer is copied when the call starts.
        sliced: Run the source's bitsliced `test_slices`, and confirm it with `test`.
        count_hits: Only count the indices that pass, in `Result.hit_count`.
        histogram: The number of bins, up to 2**24, for the calls of `tally` in the source's
            `observe`. The counts are in `Result.histogram`.
        output: Also save the histogram as .csv or .npy, or as a chart in .html.
        top: Find this many indices, up to 2**20, for which the source's `score` is highest.
        bottom: The same for the lowest scores.
        score_limit: With `top` or `bottom`, leave out scores that are worse than this.
        with_score: Give each hit its score.
        **options: See `SearchOptions`, which also describes the result and the exceptions.
    """
    if isinstance(source, str) and source.endswith(".c") and "(" not in source:
        raise InputError("source: is the C itself, and not a file's name; read the file first")
    return _search(Engine.run, locals())


def merge(checkpoint: Sequence[FilePath], *, output: FilePath | None = None) -> Result:
    """Adds up a count, a histogram or a ranking that ran in parts, such as shards.

    If some indices are missing, it issues a RuntimeWarning, and the status is "stopped".

    Args:
        checkpoint: The checkpoint of each part, in any order.
        output: As for `run`.

    Raises:
        InputError: The files belong to different experiments, or overlap.
    """
    return _merge(locals())


def bench(
    algorithm: str | None = None,
    *,
    trials: Number = 5,
    seconds: Number = 1,
    block: Number | None = None,
    block_step: Number | None = None,
    dataset_size: Number | None = None,
    nonce: str | None = None,
    nonce_offset: Number | None = None,
    version_rolling: bool = False,
    zero_bits: Number | None = None,
    source: str | None = None,
    data: Hex = b"",
    name: str | None = None,
    define: Sequence[str] = (),
    include_folder: Sequence[FilePath] = (),
    expect: Sequence[Number] = (),
    table: FilePath | Buffer | None = None,
    sliced: bool = False,
    count_hits: bool = False,
    histogram: Number | None = None,
    **options: Unpack[DeviceOptions],
) -> list[BenchResult]:
    """Measures the rate of an algorithm, or of your own function, through the real search loop.

    Args:
        algorithm: Any hash, cipher or mining algorithm. The default is "sha256d".
        trials: The number of trials after the warm-up.
        seconds: The length of each trial.
        block: The block number, for an algorithm with a DAG. The default is 0.
        block_step: Advance the block number by this much after each trial. The default gives each
            trial of ProgPoW a new program, and is otherwise 0.
        dataset_size: Use a DAG of this many bytes instead of the real one (for tests).
        nonce: Run a puzzle with this form of nonce, as `solve` does.
        nonce_offset: Run a puzzle with this many bytes before the nonce.
        version_rolling: Vary the version of a "sha256d" header too, as the miner can.
        zero_bits: Let one index in 2**zero_bits be a hit. The default gives dozens a second.
        source: A function as `run` takes it. It excludes `algorithm` and `zero_bits`.
        data: The bytes to pass to the function in `source`.
        name: The file name that messages about `source` show.
        define: As for `run`.
        include_folder: As for `run`.
        expect: As for `run`.
        table: As for `run`.
        sliced: As for `run`.
        count_hits: As for `run`.
        histogram: As for `run`.
        **options: See `DeviceOptions`.

    Returns:
        One result for each device, followed by the total if there are several. After an early
        stop they cover the finished trials, and the list is empty if there were none.

    Raises:
        InputError: A value is invalid, or two keywords do not go together.
        DeviceError: A device is missing or failed.
    """
    return _bench(locals())


def devices() -> list[Device]:
    """Returns the devices that can be used, which always include the CPU.

    The command `sluice devices` also says what to install for a back end that is missing.
    """
    with borrow_engine() as engine:
        return engine.devices()


def _keywords_in(arguments: dict[str, Any]) -> dict[str, Any]:
    """Returns a call's `locals()` and its `**options` as one dict for the native module."""
    keywords = {**arguments, **arguments["options"]}
    if "options" not in arguments["options"]:
        del keywords["options"]
    if keywords.get("device") == "":  # As in the C++ library, this selects the default devices.
        del keywords["device"]
    keywords["should_stop"] = stopping_at_exit(keywords.get("should_stop"))
    return keywords


def _merge(arguments: dict[str, Any]) -> Result:
    with borrow_engine() as engine:
        return engine.merge(arguments)


def _bench(arguments: dict[str, Any]) -> list[BenchResult]:
    keywords = _keywords_in(arguments)
    with borrow_engine() as engine:
        return engine.bench(keywords)


def _search(
    method: Callable[[Engine, dict[str, object]], Result], arguments: dict[str, Any]
) -> Result:
    keywords = _keywords_in(arguments)
    progress = keywords.pop("progress", None)
    on_progress = keywords.get("on_progress")
    require_callable("progress", progress)
    require_callable("on_progress", on_progress)
    reported = 0

    def advance(searched: int) -> None:
        nonlocal reported
        if progress is not None and searched > reported:
            progress(searched - reported)
            reported = searched

    def report(now: Progress) -> None:
        advance(now.searched)
        if on_progress is not None:
            on_progress(now)

    keywords["on_progress"] = report
    with borrow_engine() as engine:
        result = method(engine, keywords)
    advance(result.searched)
    return result
