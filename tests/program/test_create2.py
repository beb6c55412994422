"""Tests of `create2`, against published addresses and against code that is not ours."""

import json
import re

import pytest
from harness import DEVICE, result_of, run
from hashes import keccak256

PROXY_DEPLOYER = "0x4e59b44847b379578588920cA78FbF26c0B4956C"
CREATEX = "0xba5Ed099633D3B313e4D5F7bdc1305d3c28ba5Ed"
CALLER = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed"  # An example of EIP-55.
CODE = "6080604052"


def raw(digits):
    return bytes.fromhex(digits.removeprefix("0x"))


def checksummed(address):
    pairs = zip(address.hex(), keccak256(address.hex().encode()).hex(), strict=False)
    return "0x" + "".join(digit.upper() if int(flag, 16) > 7 else digit for digit, flag in pairs)


def address_of(salt, deployer=PROXY_DEPLOYER, code=CODE):
    return keccak256(b"\xff" + raw(deployer) + salt + keccak256(raw(code)))[12:]


def create3_address_of(salt, deployer):
    proxy = address_of(salt, deployer, "67363d3d37363d34f03d5260086018f3")
    return keccak256(b"\xd6\x94" + proxy + b"\x01")[12:]


def address_printed(*flags, **settings):
    outcome = run("create2", *flags, "--print", "address", **settings)
    assert outcome.returncode == 0, outcome.stderr
    return outcome.stdout.strip()


def refusal(*flags):
    outcome = run("create2", *flags)
    assert (outcome.returncode, outcome.stdout) == (2, ""), outcome.stderr
    return outcome.stderr


@pytest.mark.parametrize(
    ("deployer", "salt", "code", "address"),
    [
        ("", "", "00", "0x4D1A2e2bB4F88F0250f26Ffff098B0b30B26BF38"),
        ("deadbeef" + "00" * 16, "", "00", "0xB928f69Bb1D91Cd65274e3c79d8986362984fDA3"),
        (
            "deadbeef" + "00" * 16,
            "feed" + "00" * 18,
            "00",
            "0xD04116cDd17beBE565EB2422F2497E06cC1C9833",
        ),
        ("", "", "deadbeef", "0x70f2b2914A2a4b783FaEFb75f459A580616Fcb5e"),
        ("deadbeef", "cafebabe", "deadbeef", "0x60f3f640a8508fC6a86d45DF051962668E1e8AC7"),
        ("deadbeef", "cafebabe", "deadbeef" * 11, "0x1d8bfDC5D46DC4f61D6b6115972536eBE6A8854C"),
        ("", "", "", "0xE33C0C7F7df4809055C3ebA6c09CFe4BaF1BD9e0"),
    ],
)
def test_the_examples_of_eip_1014(deployer, salt, code, address):
    flags = ("--deployer", deployer.zfill(40), "--salt", salt.zfill(64), "--init-code", "0x" + code)
    assert address_printed(*flags, "-d", DEVICE) == address


def test_deployments_through_createx():
    """The Doppler protocol publishes the receipts of these two transactions."""
    # 0x5a516be040cb6dfb94025c22b560c64b2d385f5b2e11eec4e4e90d2b7a778189, on Monad's test network.
    flags = ("--createx", "--create3", "--caller", "0xace07c3c1d3b556d42633211f0da71dc6f6d1c42")
    found = address_printed(*flags, "--starts-with", "de3599", "--start", 0xB160000, "-d", DEVICE)
    assert found.lower() == "0xde3599a2ec440b296373a983c85c365da55d9dfa"
    # 0xb22dbf1620d402f161fab9e8baa44caea7cfd4c66b01db104622e9999f29148d, on Ethereum.
    flags = ("--createx", "--caller", "0xf7608c49fd0b21bd8bd1b24bba456061aba0f427")
    flags += (
        "--init-code-hash",
        "89259eed4b0d66f24161ea6ed6a25c503b15cc843fdc499a597dd80b571601f5",
    )
    found = address_printed(*flags, "--salt", "b3a2b7b26a65dd0292755b".ljust(64, "0"))
    assert found.lower() == "0x103004e50bed65dfba30dd9c264b6bdf5e529b83"


def word(value):
    return value.rjust(32, b"\0")


@pytest.mark.parametrize(
    ("flags", "start", "guard"),
    [
        ((), bytes(24), None),
        (("--caller", CALLER, "--salt-prefix", "01020304"), raw(CALLER) + b"\1\2\3\4", None),
        (("--createx",), bytes(24), b""),
        (("--createx", "--chain-id", 8453), bytes(20) + b"\1\0\0\0", word(b"\x21\x05")),
        (("--createx", "--caller", CALLER), raw(CALLER) + bytes(4), word(raw(CALLER))),
        (
            ("--createx", "--caller", CALLER, "--chain-id", 1, "--salt-prefix", "aabbcc"),
            raw(CALLER) + b"\1\xaa\xbb\xcc",
            word(raw(CALLER)) + word(b"\1"),
        ),
    ],
)
@pytest.mark.parametrize("create3", [False, True])
def test_every_way_to_deploy(flags, start, guard, create3):
    deployer = CALLER if guard is None else CREATEX
    flags += ("--deployer", deployer) if guard is None else ()
    flags += ("--create3",) if create3 else ("--init-code", CODE)
    expected = []
    for index in range(300):
        salt = start + index.to_bytes(8, "big")
        used = salt if guard is None else keccak256(guard + salt)
        address = (create3_address_of if create3 else address_of)(used, deployer)
        if address[0] < 16:
            expected.append(
                {"index": str(index), "salt": "0x" + salt.hex(), "address": checksummed(address)}
            )
    flags += ("--starts-with", 0, "--count", 300, "--all", "-d", DEVICE)
    assert result_of("create2", *flags)["hits"] == expected


@pytest.fixture(scope="module")
def addresses():
    return [checksummed(address_of(index.to_bytes(32, "big"))) for index in range(40_000)]


@pytest.mark.parametrize(
    ("flags", "passes"),
    [
        (("--starts-with", "0xAb", "--ends-with", "C"), lambda a: re.match("0xab.*c$", a.lower())),
        (("--starts-with", "Ab", "--case-sensitive"), lambda a: a.startswith("0xAb")),
        (("--matching", "0X" + "X" * 36 + "e?"), lambda a: re.match("0x0.*[eE].$", a)),
        (("--hook-flags", "0x2400"), lambda a: int(a, 16) % 2**14 == 0x2400),
        (
            ("--leading-zero-bytes", 1, "--zero-bytes", 2),
            lambda a: a[2:4] == "00" and raw(a).count(0) > 1,
        ),
        (("--zero-digits", 9), lambda a: a[2:].count("0") >= 9),
    ],
)
def test_rules_combine(addresses, flags, passes):
    flags += ("--init-code", CODE, "--count", len(addresses), "--all", "-d", DEVICE)
    assert address_printed(*flags).split() == list(filter(passes, addresses))


def test_the_best_survives_shards_and_checkpoints(addresses, tmp_path):
    flags = ("--best", "--ends-with", "7", "--count", len(addresses))
    best = min((address for address in addresses if address.endswith("7")), key=str.lower)
    parts = [address_printed(*flags, "--init-code", CODE, "--shard", f"{i}/3") for i in range(3)]
    assert min(parts, key=str.lower) == best
    flags += ("--checkpoint", tmp_path / "saved")
    assert f"address={best}" in run("create2", *flags, "--init-code", CODE).stderr
    again = result_of("create2", *flags, "--init-code-hash", keccak256(raw(CODE)).hex())
    assert (again["hits"][0]["address"], again["devices"][0]["searched"]) == (best, "0")
    # Stored checkpoints hold this value, so it must never change.
    assert (
        json.loads((tmp_path / "saved").read_text())["search"]
        == "create2 6af7a49a24a5d81abb0a77fabb12ffb6"
    )
    for other in [
        ("--createx",),
        ("--caller", CALLER),
        ("--zero-bytes", 1),
        ("--starts-with", "1"),
    ]:
        assert "belongs to another search" in refusal(*flags, "--init-code", CODE, *other)


def test_it_says_how_long_a_pattern_should_take():
    flags = ("--init-code", CODE, "--starts-with", "c0ffeeC0ffee", "--case-sensitive")
    lines = run("create2", *flags, "--count", 10**5).stderr.splitlines()
    assert lines[0] == f"the deployer is {PROXY_DEPLOYER}; one salt in {2**58:.2g} meets the rules"
    assert re.match(r"at .*H/s, a hit should take .* years on average", lines[1])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--deployer", CREATEX.replace("E", "e", 1)), "has a wrong checksum"),
        (("--caller", CALLER[:-1] + "D"), "has a wrong checksum"),
        (("--caller", ""), "--caller: an address has 40 hex digits, not 0"),
        (("--caller", "ab" * 32), "--caller: an address has 40 hex digits, not 64"),
        (("--create3",), "--deployer: is required for CREATE3"),
        (("--chain-id", 1), "--chain-id: can only be used with --createx"),
        (("--createx", "--salt-prefix", "01000000"), "21st byte"),
        (("--createx", "--chain-id", 1, "--salt-prefix", "00000000"), "21st byte"),
        (("--createx", "--salt", "ab" * 32), "--caller: is required for this salt"),
        (("--salt-prefix", "01"), "--salt-prefix: needs 8 hex digits, not 2"),
        (("--salt", "00" * 32, "--start", 1), "--salt: cannot be combined with a start"),
        (("--starts-with", "coffee"), "'o' is not a hex digit"),
        (("--starts-with", ""), "--starts-with: needs 1 to 40 digits, not 0"),
        (("--matching", "abc"), "--matching: needs 40 digits, not 3"),
        (("--starts-with", "1", "--leading-zero-bytes", 1), "contradicts another rule at digit 1"),
        (("--ends-with", "1", "--hook-flags", 2), "contradicts another rule at digit 40"),
        (("--starts-with", "a" * 40, "--ends-with", "A", "--case-sensitive"), "contradicts"),
        (("--ends-with", "1", "--zero-bytes", 20), "--zero-bytes: is more than the other rules"),
        (("--zero-bytes", 21), "--zero-bytes: is 21, but an address has only 20"),
        (("--hook-flags", "0080"), "if you meant hex, write 0x0080"),
        (("--hook-flags", "0x4000"), "--hook-flags: 0x4000 has more than 14 bits"),
        (("--zero-bytes", 1, "--either"), "--either: needs both"),
        (("--all",), "--all: cannot be combined"),
    ],
)
def test_bad_input_is_refused(flags, cause):
    assert cause in refusal("--init-code", CODE, "--best", *flags)


def test_what_is_missing_is_named():
    assert "--starts-with: is required, unless" in refusal("--init-code", CODE)
    assert "--init-code: is required, unless" in refusal("--best")
    assert "--init-code: is empty" in refusal("--best", "--init-code", "")


def test_an_address_in_one_case_has_no_checksum():
    flags = ("--init-code", CODE, "--starts-with", "0", "--caller")
    spellings = (CALLER, CALLER.lower(), CALLER[2:].upper(), f" {CALLER}\n")
    assert len({address_printed(*flags, caller) for caller in spellings}) == 1


ABI = [{"type": "constructor", "inputs": [{"name": "owner", "type": "address"}]}]
RUNTIME = {"object": "0x00"}
LISTING = "\n======= a.sol:I =======\nBinary:\n\n\n======= a.sol:A =======\nBinary:\n{}\n"
ARTIFACTS = {
    "foundry": {"abi": [], "bytecode": {"object": "0x" + CODE}, "deployedBytecode": RUNTIME},
    "hardhat": {"abi": [], "bytecode": "0x" + CODE, "deployedBytecode": "0x00"},
    "combined": {"contracts": {"a.sol:I": {"bin": ""}, "a.sol:A": {"bin": CODE}}},
    "standard": {"contracts": {"a.sol": {"A": {"evm": {"bytecode": {"object": CODE}}}}}},
    "inspect": f'"0x{CODE}"\n',
    "bin": CODE,
    "listing": LISTING.format(CODE) + "Binary of the runtime part:\n00\n",
    "wrapped": LISTING.format(CODE[:4] + "\n" + CODE[4:]),
}


def saved(folder, artifact, encoding="utf-8", newline="\n"):
    text = artifact if isinstance(artifact, str) else json.dumps(artifact, indent=2)
    (folder / "artifact").write_text(text, encoding=encoding, newline=newline)
    return ("--salt", "00" * 32, "--init-code-file", folder / "artifact")


@pytest.mark.parametrize("name", ARTIFACTS)
def test_init_code_is_read_as_compilers_write_it(tmp_path, name):
    expected = checksummed(address_of(bytes(32)))
    assert address_printed(*saved(tmp_path, ARTIFACTS[name])) == expected
    text = (tmp_path / "artifact").read_text()
    assert address_printed("--salt", "00" * 32, "--init-code-file", "-", input=text) == expected
    assert address_printed(*saved(tmp_path, ARTIFACTS[name], "utf-8-sig", "\r\n")) == expected
    assert "UTF-16" in refusal(*saved(tmp_path, ARTIFACTS[name], "utf-16"))


@pytest.mark.parametrize(
    ("artifact", "cause"),
    [
        ("", "has no init code"),
        ({"bytecode": "0x"}, "has no init code"),
        ({"deployedBytecode": RUNTIME}, "has no init code"),
        ({"contracts": [1, [2]]}, "has no init code"),
        (LISTING.format(CODE) * 2, "has 2 contracts, among them 'a.sol:A'"),
        ({"bytecode": "0x60__$1234$__00"}, "link the code first"),
        ('{"bytecode": "0x60"', "is not valid JSON, at byte 20"),
        ('{"bytecode": 1e999}', "a number is too large"),
        ({"errors": []}, "give a contract's artifact"),
        ('{"a":' + "[" * 10**5, "is nested more than 1000 deep"),
        ({"abi": ABI, "bytecode": CODE}, "--constructor-args: is required"),
        ({"contracts": {"A": {"abi": json.dumps(ABI), "bin": CODE}}}, "--constructor-args"),
        (LISTING.format(CODE) + f"Contract JSON ABI\n{json.dumps(ABI)}\n", "--constructor-args"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_would_give_a_wrong_address_is_refused(tmp_path, artifact, cause):
    assert cause in refusal(*saved(tmp_path, artifact))


def test_a_constructors_arguments_follow_the_code(tmp_path):
    flags = (
        *saved(tmp_path, {"abi": ABI, "bytecode": CODE}),
        "--constructor-args",
        "0x" + "07" * 32,
    )
    assert address_printed(*flags) == checksummed(address_of(bytes(32), code=CODE + "07" * 32))
    assert "has 20 bytes, but the contract's constructor takes at least 32" in refusal(
        *flags[:-1], CALLER
    )


def test_input_that_was_probably_meant_otherwise_gets_a_warning(tmp_path):
    (tmp_path / "two").write_text(f"0x{CODE}\n0x{CODE}\n")
    (tmp_path / "hash").write_text("ab" * 32)
    plain = saved(tmp_path, ARTIFACTS["hardhat"])
    for flags, warning in {
        ("--init-code-file", tmp_path / "hash", "--starts-with", 0): "has 32 bytes",
        ("--init-code", CODE, "--constructor-args", CALLER, "--starts-with", 0): "are padded",
        (*plain, "--constructor-args", "00" * 32): "takes no arguments",
        ("--init-code", CODE, "--hook-flags", 2400): "2400 is read as decimal",
        ("--init-code", "ab" * 32, "--starts-with", 0): "has 32 bytes",
        ("--init-code-file", tmp_path / "two", "--starts-with", 0): "joined into one",
    }.items():
        outcome = run("create2", "-d", "cpu", *flags)
        assert (outcome.returncode, warning in outcome.stderr) == (0, True)
