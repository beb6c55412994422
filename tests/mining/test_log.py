"""The miner's log: what it says, its file, and pipes and terminals that misbehave."""

import os
import re
import shlex
import signal
import subprocess

import pytest
from harness import SLUICE, TIMEOUT, need_program, run, until
from litecoin import free_port
from pools import BitcoinPool, sha256d, target_of
from test_monitor import get, status_of

MINE = ("mine", "-a", "sha256d", "-d", "cpu", "--threads", "1", "--untuned", "-u", "w")


@pytest.fixture
def pool(cleanup):
    return cleanup.enter_context(BitcoinPool(difficulty=2**-18))


@pytest.fixture
def start(cleanup, pool, tmp_path):
    """Starts a miner with a plain log, which also goes to a file."""

    def start_with(*flags, output=subprocess.DEVNULL):
        command = [SLUICE, *MINE, "-o", pool.url, "--log-file", tmp_path / "log", *map(str, flags)]
        process = cleanup.enter_context(subprocess.Popen(command, stdout=output, stderr=output))
        cleanup.callback(process.kill)
        return process

    return start_with


def logged(path, pattern):
    return until(lambda: path.exists() and re.search(pattern, path.read_text()))


def test_it_tells_of_shares_difficulties_and_devices(pool, start, tmp_path):
    pool.difficulty = 2**-13
    start("--status-interval", 0.5)
    log = tmp_path / "log"
    logged(log, r"Z  difficulty  0.0001221\n")
    share = logged(log, r"accepted  cpu  \(difficulty (\S+), \S+ m?s; 1 accepted, 0 rejected\)")
    reached = target_of(1) / int.from_bytes(sha256d(pool.good[0][1]), "little")
    assert float(share[1]) == pytest.approx(reached, rel=1e-3)
    logged(log, r"status  device +name +rate +acc/rej/stale +restarts +state\n.*status  cpu .*H/s")


@pytest.mark.parametrize("state", ["full", "closed"])
def test_a_bad_pipe_stops_neither_mining_nor_the_exit(pool, start, cleanup, tmp_path, state):
    reading, writing = os.pipe()
    pipe = cleanup.enter_context(open(reading))  # noqa: SIM115 - the fixture closes it.
    miner = start("--api", 0, output=writing)
    os.close(writing)
    if state == "closed":
        pipe.close()
    port = int(logged(tmp_path / "log", r"http://127.0.0.1:(\d+)/")[1])

    def fill_the_log():
        for _ in range(200):
            pool.notify("client.show_message", "." * 300)
        return status_of(port)["dropped_log_lines"]

    until(lambda: pool.good)
    until(fill_the_log)
    accepted = status_of(port)["total"]["shares"]["accepted"]
    until(lambda: status_of(port)["total"]["shares"]["accepted"] > accepted)
    until(lambda: get(port, "/health") == (200, "mining\n"))
    if state == "full":
        assert any("lines of this log were dropped" in line for line in pipe)
        dropped = status_of(port)["dropped_log_lines"]
        until(lambda: fill_the_log() > dropped + 2000)
    miner.send_signal(signal.SIGTERM)
    assert miner.wait(TIMEOUT) == 130


def test_the_file_keeps_to_its_cap_and_destroys_nothing_else(pool, start, tmp_path):
    (tmp_path / "log").write_text("an older miner's log\n")
    (tmp_path / "log.1").write_text("the user's own\n")
    miner = start("--log-size", "4K")
    until(lambda: len(pool.good) > 400)
    miner.terminate()
    miner.wait(TIMEOUT)
    files = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert sorted(files) == ["log", "log.1", "log.2", "log.3"]
    assert files["log.1"] == "the user's own\n"
    assert files["log.2"].startswith("an older miner's log\n")
    assert max(map(len, files.values())) <= 4096
    counts = [int(n) for n in re.findall(r"(\d+) accepted,", files["log.3"] + files["log"])]
    assert counts == list(range(counts[0], counts[-1] + 1)) and counts[-1] >= 400


def test_lines_are_dropped_if_a_full_file_cannot_be_renamed(pool, cleanup, tmp_path):
    (tmp_path / "log").write_text("." * 4096)
    tmp_path.chmod(0o555)
    cleanup.callback(tmp_path.chmod, 0o700)
    # Root would otherwise be allowed to rename it.
    launcher = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    flags = ["--log-file", tmp_path / "log", "--log-size", "4K", "--api", str(port := free_port())]
    miner = cleanup.enter_context(
        subprocess.Popen([*launcher, SLUICE, *MINE, "-o", pool.url, *flags])
    )
    cleanup.callback(miner.kill)
    until(lambda: pool.good)
    until(lambda: status_of(port)["dropped_log_lines"])
    assert (tmp_path / "log").stat().st_size == 4096


def test_a_file_that_cannot_be_written_is_refused(tmp_path):
    outcome = run(*MINE, "--demo", "--log-file", tmp_path / "missing" / "log")
    assert (outcome.returncode, "No such file or directory" in outcome.stderr) == (2, True)


def test_narrowing_the_terminal_leaves_one_status_line(pool, cleanup, tmp_path):
    need_program("tmux")
    pool.difficulty = 2**20

    def tmux(*words):
        command = ["tmux", "-f", "/dev/null", "-S", tmp_path / "tmux", *map(str, words)]
        return subprocess.check_output(command, text=True, timeout=TIMEOUT)

    def screen():
        return tmux("capture-pane", "-p", "-S", "-100")

    tmux("new-session", "-d", "-x", 100, "-y", 30, shlex.join([SLUICE, *MINE, "-o", pool.url]))
    cleanup.callback(tmux, "kill-server")
    until(lambda: "| mining" in screen())
    for width, end in ((30, "0 rejected"), (16, "0 accepted")):
        tmux("resize-window", "-x", width)
        until(lambda text=end: text not in screen().replace("\n", ""))
    tmux("resize-window", "-x", 100)
    until(lambda: "| mining" in screen())
    assert screen().count("H/s") == 1
