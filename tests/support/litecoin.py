"""Starts a real Litecoin node on loopback, for the tests of solo mining."""

import base64
import json
import socket
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

from harness import need_program, until

LITECOIND = Path("/usr/lib/litecoin/litecoind")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def start_regtest(cleanup, tmp_path, mweb="0:0"):
    """Starts a regtest node, and the one peer without which it gives no block templates.

    `mweb` holds the times at which the vote on that soft fork starts and ends.
    Returns a function that makes an RPC call, and the flags with which to mine on the node.
    """
    need_program(LITECOIND)
    with socket.create_server(("127.0.0.1", 0)) as held:  # Holding one port makes the two differ.
        peer_port, rpc_port = held.getsockname()[1], free_port()
    quiet = ["-regtest", "-listenonion=0", "-discover=0", "-dnsseed=0", f"-vbparams=mweb:{mweb}"]
    quiet += [f"-maxtipage={2**31}"]
    peer = ["-connect=0", "-listen=1", f"-bind=127.0.0.1:{peer_port}", "-server=0"]
    node = [f"-connect=127.0.0.1:{peer_port}", "-listen=0", "-fallbackfee=0.001"]
    node += ["-rpcbind=127.0.0.1", "-rpcallowip=127.0.0.1", f"-rpcport={rpc_port}"]
    for name, flags in (("peer", [*peer, "-disablewallet"]), ("node", node)):
        (tmp_path / name).mkdir()
        command = [LITECOIND, f"-datadir={tmp_path / name}", "-printtoconsole=0", *quiet, *flags]
        cleanup.callback(cleanup.enter_context(subprocess.Popen(command)).kill)
    cookie = tmp_path / "node" / "regtest" / ".cookie"
    url = f"http://127.0.0.1:{rpc_port}"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(method, *params):
        body = json.dumps({"id": 1, "method": method, "params": params}).encode()
        try:
            login = {"Authorization": "Basic " + base64.b64encode(cookie.read_bytes()).decode()}
            return json.load(direct.open(urllib.request.Request(url, body, login)))["result"]
        except (FileNotFoundError, urllib.error.URLError):
            return None

    until(lambda: call("getconnectioncount"))
    call("createwallet", "test")
    return call, ("-a", "sha256d", "-o", url, "--cookie", cookie)
