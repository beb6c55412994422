"""Solo mining: blocks that litecoind judges, and nodes of our own for the DAG algorithms."""

import base64
import json
import socket
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from conftest import until
from pools import EthProxyPool, KawpowPool, serve_as_node

LITECOIND = Path("/usr/lib/litecoin/litecoind")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def litecoin(cleanup, tmp_path):
    """A regtest node, with the one peer that it needs in order to give templates."""
    if not LITECOIND.exists():
        pytest.skip("litecoind is not installed")
    peer_port, rpc_port = free_port(), free_port()
    quiet = ["-regtest", "-listenonion=0", "-discover=0", "-dnsseed=0", "-vbparams=mweb:0:0"]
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


def test_litecoind_accepts_our_blocks(litecoin, mine):
    call, flags = litecoin
    miners = []

    def mine_until(kind, condition):
        address = call("getnewaddress", "", kind)
        miners.append(mine(*flags, "--payout", address))
        until(condition)
        miners[-1].stop()
        coinbase = call("getblock", call("getbestblockhash"), 2)["tx"][0]
        assert coinbase["vout"][0]["scriptPubKey"]["addresses"] == [address]

    mine_until("bech32", lambda: call("getblockcount") >= 130)
    # From block 500 it checks the height in the coinbase.
    call("generatetoaddress", 400, call("getnewaddress", "", "bech32"))
    for kind in ("legacy", "p2sh-segwit"):
        sent = [call("sendtoaddress", call("getnewaddress"), 1) for _ in range(4)]
        assert all(sent)
        mine_until(kind, lambda: call("getrawmempool") == [])
    # Its own proof of work is scrypt, which half of all blocks pass on regtest.
    reasons = {reason for miner in miners for reason in miner.events("rejected")}
    assert reasons - {"inconclusive"} == {"high-hash"}  # That is a good block that came second.


class RavencoinChain(KawpowPool):
    prefix = ""

    def announce(self, job, header, seed, target):
        self.template = {"pprpcheader": header, "previousblockhash": header}
        self.template |= {"height": 1, "target": f"{target:064x}"}

    def on_getblocktemplate(self, request):
        return self.template

    def on_pprpcsb(self, header, mix, nonce):
        job = next(job for job, (known, *_) in self.jobs.items() if known == header)
        return self.judge(job, "0x" + nonce, "0x" + mix)


@pytest.mark.parametrize(
    ("algorithm", "kind"), [("ethash", EthProxyPool), ("kawpow", RavencoinChain)]
)
def test_a_private_chain_with_a_dag(cleanup, mine, algorithm, kind):
    chain = cleanup.enter_context(kind(pushes=False))
    chain.new_job()
    mine("-a", algorithm, "-P", serve_as_node(cleanup, chain))
    until(lambda: len(chain.jobs) > 5)
    assert chain.bad == []
