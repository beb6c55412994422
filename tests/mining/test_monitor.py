"""The status page and the other read-only interfaces."""

import http.client
import json
import socket

import pytest
from harness import until
from pools import BitcoinPool

HOSTILE = '<img src=x onerror="document.title=1">\n"\\'
ESCAPED = HOSTILE.replace("\n", "\\x0a")


def get(port, path, method="GET", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def status_of(port):
    return json.loads(get(port, "/status.json")[1])


@pytest.fixture
def monitored(cleanup, mine):
    def shape(call, result):
        rejects = call["method"] == "mining.submit" and len(pool.good) == 1
        return {"result": result, "error": HOSTILE if rejects else None}

    pool = cleanup.enter_context(BitcoinPool(shape=shape))
    login = ("-u", "wallet", "-w", "rig", "-p", "hunter2")
    miner = mine("-a", "sha256d", "-o", pool.url, *login, "--api", 0, "--getstat", 0)
    port = miner.api_port()
    until(lambda: status_of(port)["total"]["shares"]["accepted"])
    return pool, miner, port


def test_json_metrics_and_health(monitored, cleanup):
    pool, _, port = monitored
    cleanup.enter_context(socket.create_connection(("127.0.0.1", port))).send(b"GET / HT")
    status = get(port, "/status.json")[1]
    assert "hunter2" not in status
    assert json.loads(status)["total"]["shares"]["rejections"] == {ESCAPED: 1}
    assert f"reason={json.dumps(ESCAPED)}}} 1\n" in get(port, "/metrics")[1]
    until(lambda: get(port, "/health") == (200, "mining\n"))
    assert get(port, "/", "POST")[0] == 405
    assert get(port, "/", Host="elsewhere.example")[0] == 403
    pool.close()
    until(lambda: get(port, "/health") == (503, "not connected\n"))


def test_getstat1(monitored):
    pool, miner, _ = monitored
    port = int(miner.said("listening", "miner_getstat1").split(":")[-1])
    with socket.create_connection(("127.0.0.1", port)) as monitor:
        monitor.sendall(b'{"id":7,"method":"miner_getstat1"}\n{"id":8,"method":"miner_restart"}\n')
        lines = monitor.makefile()
        result = json.loads(next(lines))["result"]
        assert "error" in json.loads(next(lines))
    assert len(result) == 9
    assert result[2].endswith(";1")
    assert result[7] == f"127.0.0.1:{pool.port}"


def test_the_status_describes_the_shares(monitored):
    pool, _, port = monitored
    status = status_of(port)
    assert status["worker"] == "rig"
    assert status["difficulty"] == pytest.approx(pool.difficulty)
    assert status["best_share"] >= pool.difficulty
    assert status["latency"] > 0 and status["seconds_since_share"] >= 0
    history = json.loads(get(port, "/history.json")[1])
    assert history["rates"]
    assert [event["event"] for event in history["events"]] == [
        "connected",
        "difficulty",
        "rejected",
    ]
