"""Runs every script in docs/recipes.md, and checks its output with code that is not ours."""

import hashlib
import json
import re
import subprocess

import pytest
from harness import ROOT, need_program, shell, until
from hashes import keccak256

PAGE = (ROOT / "docs" / "recipes.md").read_text()
SCRIPTS = dict(re.findall(r"^## (.*?)\n.*?```sh\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE))


@pytest.fixture
def follow(tmp_path):
    return lambda title, **variables: shell(SCRIPTS[title], tmp_path, **variables)


def test_every_script_has_a_test():
    source = (ROOT / "tests" / "program" / "test_recipes.py").read_text()
    assert sorted(re.findall(r"""follow\(.(A .*?)['"][,)]""", source)) == sorted(SCRIPTS)
    assert PAGE.count("```sh") == len(SCRIPTS)


def test_hashcash_accepts_the_stamp(follow):
    need_program("hashcash")
    stamp = follow("A Hashcash stamp").strip()
    check = ["hashcash", "-cy", "-b", "22", "-r", "you@example.org"]
    assert subprocess.run([*check, stamp]).returncode == 0
    assert subprocess.run([*check, stamp + "0"]).returncode == 1


def test_the_nostr_event_has_its_id_and_its_work(follow):
    text = 'a "b" \\u007f \x7f \u00e9 %s \\ \t\r\b\f\n\n'
    event = json.loads(follow("A Nostr event with proof of work", TEXT=text))
    assert event["content"] == text
    fields = [0, *(event[name] for name in ("pubkey", "created_at", "kind", "tags", "content"))]
    serialised = json.dumps(fields, separators=(",", ":"), ensure_ascii=False)
    assert hashlib.sha256(serialised.encode()).hexdigest() == event["id"] < "00001"


def test_the_prompt_is_answered(follow):
    answer = follow('A "sha256(XXXX + suffix)" prompt').strip()
    assert hashlib.sha256(answer.encode() + b"p9QmT2xLw7RbN4cZ").hexdigest() in PAGE


def test_git_gives_the_commit_its_hash(follow, tmp_path):
    need_program("git")
    commit = "git -c user.name=a -c user.email=a@example.org commit -q --allow-empty -m first"
    shell(f"git init -q && {commit}", tmp_path)
    follow("A git commit hash")
    assert re.fullmatch(
        r"c0ffe\w+ first\n", shell("git fsck --no-dangling && git log --format='%H %s'", tmp_path)
    )


def test_the_selector_starts_with_zero_bytes(follow):
    assert keccak256(follow("A function selector").strip().encode())[:2] == bytes(2)


def test_the_salt_gives_the_address(follow, tmp_path):
    (tmp_path / "out" / "Token.sol").mkdir(parents=True)
    (tmp_path / "out" / "Token.sol" / "Token.json").write_text('{"bytecode": {"object": "0x00"}}')
    salt, address = follow("A CREATE2 salt").lower().split()
    start = bytes.fromhex("ff4e59b44847b379578588920ca78fbf26c0b4956c" + salt[2:])
    assert "0x" + keccak256(start + keccak256(b"\0"))[12:].hex() == address
    assert (address[:6], len(start)) == ("0xc0de", 53)


def test_the_contest_entry_is_the_lowest(follow):
    entries = (b"yourname/%x" % nonce for nonce in range(2**20))
    best = min(entries, key=lambda entry: hashlib.sha256(entry).digest())
    expected = [best.decode(), hashlib.sha256(best).hexdigest()]
    assert follow("A lowest-hash contest").split() == expected


def test_the_regtest_node_gets_blocks(follow, litecoin):
    call, (_, _, _, url, _, cookie) = litecoin

    def blocks_after_a_run():
        follow("A regtest chain", NODE=url, COOKIE=cookie, ADDRESS=call("getnewaddress"))
        return call("getblockcount")

    until(blocks_after_a_run)  # On a busy machine, the recipe's 3 s may not be enough.


def test_the_chain_is_linked_and_has_its_work(follow):
    headers = [bytes.fromhex(line) for line in follow("A chain of your own").split()]
    hashes = [hashlib.sha256(hashlib.sha256(header).digest()).digest() for header in headers]
    assert [header[4:36] for header in headers] == [bytes(32), hashes[0]]
    assert all(int.from_bytes(value, "little") <= 0xFFFF << 224 for value in hashes)
