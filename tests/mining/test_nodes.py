"""Solo mining: litecoind checks our blocks, and test nodes do so for the DAG algorithms."""

import json

import pytest
from coin_pools import EvrmoreChain
from harness import until
from litecoin import start_regtest
from pools import EthProxyPool, RavencoinChain, serve_as_node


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
    # From block 500 on, litecoind checks the height in the coinbase.
    call("generatetoaddress", 400, call("getnewaddress", "", "bech32"))
    for kind in ("legacy", "p2sh-segwit"):
        sent = [call("sendtoaddress", call("getnewaddress"), 1) for _ in range(4)]
        assert all(sent)
        mine_until(kind, lambda: call("getrawmempool") == [])
    # Litecoin's proof of work is scrypt, which half of all blocks pass on regtest. A block is
    # "inconclusive" if it is valid but another came first.
    reasons = {reason for miner in miners for reason in miner.events("rejected")}
    assert reasons - {"inconclusive"} == {"high-hash"}


def test_many_rigs_and_starts_leave_litecoind_a_worker(litecoin, cleanup, mine):
    """The node has four workers. The rigs are shown a target that they cannot meet."""
    call, flags = litecoin
    payout = ("--payout", call("getnewaddress"))

    def relay(request, _headers):
        result = call(request["method"], *request["params"])
        return 200, json.dumps({"id": request["id"], "result": result | {"target": "01"}})

    url = serve_as_node(cleanup, None, relay)
    rigs = [mine("-a", "sha256d", "-o", url, *payout, "-i", 8) for _ in range(5)]
    for rig in rigs:
        rig.said("job", "block 1")
    for rig in rigs[:4]:
        rig.stop()
    solo = mine(*flags, *payout)
    solo.said("accepted", "")
    assert solo.events("disconnected") == []
    until(lambda: len(set(rigs[4].events("job"))) > 1)


def test_litecoind_accepts_our_blocks_with_mweb_active(cleanup, tmp_path, mine):
    call, flags = start_regtest(cleanup, tmp_path, mweb=f"0:{2**40}")
    address = call("getnewaddress")
    call("generatetoaddress", 431, address)
    # The first block after the fork must move coins into the extension block.
    assert call("sendtoaddress", call("getnewaddress", "", "mweb"), 1)
    miner = mine(*flags, "--payout-script", call("getaddressinfo", address)["scriptPubKey"])
    until(lambda: call("getblockcount") >= 440)
    miner.stop()
    block = call("getblock", call("getbestblockhash"), 2)
    assert block["mweb"] and block["tx"][0]["vout"][0]["scriptPubKey"]["addresses"] == [address]
    assert set(miner.events("rejected")) <= {"inconclusive", "high-hash"}


@pytest.mark.parametrize(
    ("algorithm", "kind"),
    [("ethash", EthProxyPool), ("kawpow", RavencoinChain), ("evrprogpow", EvrmoreChain)],
)
def test_a_private_chain_with_a_dag(cleanup, mine, algorithm, kind):
    chain = cleanup.enter_context(kind(pushes=False))
    chain.new_job()
    mine("-a", algorithm, "-P", serve_as_node(cleanup, chain))
    until(lambda: len(chain.jobs) > 5)
    assert chain.bad == []
