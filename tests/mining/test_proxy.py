"""Mining through a SOCKS5 proxy."""

import socket
import subprocess

import pytest
from harness import need_program, until
from litecoin import free_port
from pools import BitcoinPool

LOGIN = ("-a", "sha256d", "-u", "wallet")


@pytest.fixture
def microsocks(cleanup):
    """Starts a proxy that wants a password, and returns its address."""
    need_program("microsocks")
    port = free_port()
    command = ["microsocks", "-i", "127.0.0.1", "-p", str(port), "-u", "me", "-P", "p@ss"]
    cleanup.callback(cleanup.enter_context(subprocess.Popen(command)).kill)

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    until(is_listening)
    return f"127.0.0.1:{port}"


def test_a_tls_pool_is_reached_and_checked_through_it(microsocks, cleanup, mine, certificate):
    pool = cleanup.enter_context(BitcoinPool(tls=certificate.context))
    flags = ("--proxy", f"socks5://me:p%40ss@{microsocks}", "--tls-ca", certificate.path)
    mine(*LOGIN, "-o", f"stratum+tls://127.0.0.1:{pool.port}", *flags)
    until(lambda: pool.good)


def test_a_node_is_reached_through_it(microsocks, litecoin, mine):
    call, flags = litecoin
    flags = (*flags, "--payout", call("getnewaddress"))
    mine(*flags, "--proxy", microsocks).said("disconnected", "wants a user")
    assert call("getblockcount") == 0
    mine(*flags, "--proxy", f"me:p@ss@{microsocks}")
    until(lambda: call("getblockcount"))


def test_a_failure_is_named_and_the_proxy_is_never_bypassed(microsocks, cleanup, mine):
    pool = cleanup.enter_context(BitcoinPool())
    for proxy, url, cause in (
        (f"me:wrong@{microsocks}", pool.url, "refused its user or password"),
        (f"me:p@ss@{microsocks}", f"127.0.0.1:{free_port()}", "the connection was refused"),
        (f"127.0.0.1:{free_port()}", pool.url, "the proxy 127.0.0.1:"),
    ):
        miner = mine(*LOGIN, "-o", url, "--proxy", proxy)
        miner.said("disconnected", cause)
        miner.stop()
    assert pool.calls == []


def test_the_proxy_gets_the_name_to_look_up(cleanup, mine):
    proxy = cleanup.enter_context(socket.create_server(("127.0.0.1", 0)))
    proxy.settimeout(180)
    mine(*LOGIN, "-o", "localhost:3333", "--proxy", f"127.0.0.1:{proxy.getsockname()[1]}")
    miner = cleanup.enter_context(proxy.accept()[0])
    assert miner.recv(3, socket.MSG_WAITALL) == b"\5\1\0"
    miner.sendall(b"\5\0")
    request = b"\5\1\0\3\x09localhost" + (3333).to_bytes(2, "big")
    assert miner.recv(len(request), socket.MSG_WAITALL) == request
