"""The package for HiveOS, whose scripts are run here as its agent runs them."""

import json
import os
import re
import subprocess

import pytest
from harness import ROOT, SLUICE, TIMEOUT, need_program, until
from litecoin import free_port
from pools import BitcoinPool
from test_page import serve_files


class Agent:
    def __init__(self, folder, cleanup):
        self.folder, self.cleanup = folder, cleanup
        self.environment = os.environ | {"SLUICE_LOG_FOLDER": str(folder / "log")}
        self.environment["SLUICE_API_PORT"] = str(free_port())

    def source(self, script, *arguments):
        """Runs the lines in a shell of the agent's, which must survive them."""
        command = ["bash", "-c", f"{script}\necho survived", self.folder, *arguments]
        output = subprocess.check_output(command, env=self.environment, text=True, timeout=TIMEOUT)
        assert output.endswith("survived\n")
        return output.splitlines()[:-1]

    def configure(self, **sheet):
        """The flight sheet's variables are set, but not exported."""
        assignments = [f"CUSTOM_{name}=${n}" for n, name in enumerate(sheet, 1)]
        scripts = ['. "$0/h-manifest.conf"', '. "$0/h-config.sh"']
        self.source("\n".join(assignments + scripts), *sheet.values())

    def run(self):
        process = subprocess.Popen(["./h-run.sh"], cwd=self.folder, env=self.environment)
        self.cleanup.callback(self.cleanup.enter_context(process).kill)
        return process

    def stats(self):
        lines = self.source('. "$0/h-stats.sh"; echo "$khs"; echo "$stats"')
        return float(lines[0]), json.loads(lines[1])


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hiveos")
    subprocess.run([ROOT / "scripts" / "package-hiveos", SLUICE, folder], check=True)
    (path,) = folder.iterdir()
    return path


@pytest.fixture
def agent(archive, tmp_path, cleanup):
    need_program("curl")
    name = re.fullmatch(r"(.*)-[^-]*\.tar\.gz", archive.name)[1]
    subprocess.run(["tar", "-xf", archive, "-C", tmp_path], check=True)
    assert os.listdir(tmp_path) == [name] == ["sluice"]
    return Agent(tmp_path / name, cleanup)


def test_it_mines_on_the_demo_pool_and_reports(agent):
    extra = f"--demo -d cpu --threads 1 --api-bind-http 127.0.0.1:{free_port()}"
    agent.configure(ALGO="sha256", URL="", TEMPLATE="", USER_CONFIG=extra)
    assert agent.stats() == (0, None)
    miner = agent.run()
    until(lambda: (agent.stats()[1] or {"ar": [0]})["ar"][0])
    khs, stats = until(lambda: (now := agent.stats())[0] and now)
    assert khs == pytest.approx(sum(stats["hs"]))
    assert (stats["hs_units"], stats["algo"], stats["ar"][1:]) == ("khs", "sha256d", [0, 0, "0"])
    version, log = agent.source(
        '. "$0/h-manifest.conf"; echo "$CUSTOM_VERSION\n$CUSTOM_LOG_BASENAME"'
    )
    assert stats["ver"] == version
    miner.terminate()
    assert miner.wait(TIMEOUT) == 130
    with open(f"{log}.log") as lines:
        assert "accepted" in lines.read()


def test_a_flight_sheet_reaches_the_pool_as_it_was_typed(agent, cleanup):
    agent.environment["SLUICE_API_PORT"] = "0"  # The pool might take any port chosen beforehand.
    pool = cleanup.enter_context(BitcoinPool())
    urls = f"127.0.0.1:{free_port()}\nstratum+tcp://127.0.0.1:{pool.port}"
    password = 'a "b" \\ $(c)'
    extra = "-d cpu\r\n-t 1 -w '$(rig) 1'\r\n"
    agent.configure(
        ALGO="sha256d", URL=urls, TEMPLATE="wallet \r\n", PASS=password, USER_CONFIG=extra
    )
    agent.run()
    until(lambda: pool.good)
    assert pool.calls[2]["params"] == ["wallet.$(rig) 1", password]


def test_the_miner_does_not_start_with_only_some_of_its_arguments(agent):
    agent.configure(ALGO="sha256d", USER_CONFIG="--demo -d cpu --time-limit 1 -w 'rig")
    assert agent.run().wait(TIMEOUT) == 2


def test_each_card_is_reported_with_its_decimal_bus(agent, cleanup):
    shares = {"accepted": 9, "rejected": 1, "failed_verification": 2}
    card = {"rate": 61e6, "celsius": 60.5, "fan_percent": 40.4, "shares": shares}
    cards = [card | {"pci_address": "0000:0a:00.0"}]
    cards += [card | {"pci_address": "0000:81:00.0", "celsius": None, "fan_percent": None}]
    status = {"devices": cards, "total": card, "seconds": 5.5, "version": "1", "algorithm": "a"}
    url = serve_files(cleanup, {"/status.json": json.dumps(status)})
    agent.environment["SLUICE_API_PORT"] = url.split(":")[-1].strip("/")
    agent.configure(ALGO="kawpow")
    khs, stats = agent.stats()
    assert (khs, stats["hs"], stats["bus_numbers"]) == (122_000, [61_000] * 2, [10, 129])
    assert (stats["temp"], stats["fan"], stats["ar"]) == ([60, 0], [40, 0], [9, 1, 4, "2;2"])
