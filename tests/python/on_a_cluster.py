"""`sluice.cluster` on two real Ray nodes. test_cluster.py gives it a network of its own."""

import os
import signal
import socket
import time

import pytest
import ray
from harness import ROOT, indices_in, result_of, until
from ray.cluster_utils import Cluster

import sluice
import sluice.cluster

NODE = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 80 * 2**20}


@pytest.fixture(scope="module", autouse=True)
def cluster():
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    with pytest.raises(sluice.DeviceError, match="ray.init"):
        sluice.cluster.solve(zero_bits=1)
    nodes = Cluster()
    nodes.add_node(**NODE, include_dashboard=False)
    nodes.add_node(**NODE)
    ray.init(address=nodes.address, _node_ip_address="127.0.0.1")
    yield nodes
    ray.shutdown()
    nodes.shutdown()


@ray.remote(num_cpus=1)
def worker_id():
    return os.getpid()


@pytest.mark.parametrize("rule", [{"zero_bits": 22}, {"best": True, "count": 2**22}])
def test_the_hit_is_one_machines_and_the_rest_is_cancelled(rule):
    assert (
        sluice.cluster.solve(prefix=b"x", **rule).hits
        == sluice.solve(prefix=b"x", **rule).hits
        != []
    )
    until(lambda: ray.available_resources().get("CPU") == 2)


def test_every_kind_of_search_runs():
    assert sluice.cluster.run("bool test(u64 i) { return i == 99999; }").hits[0].index == 99999
    text = {"plaintext": bytes(8), "ciphertext": bytes.fromhex("b2396305f03dc027")}
    assert sluice.cluster.keysearch(cipher="rc4", key="010203????", **text).hits[0].index == 0x0405
    block = sluice.cluster.genesis(message="x", time=1, bits=0x1F00FFFF).hits[0]
    assert sluice.cluster.scan(header=block.header).hits[0].hash == block.hash


@pytest.mark.parametrize("rule", [{"starts_with": "c0de"}, {"best": True, "count": 2**17}])
def test_a_salt_is_one_machines_and_only_the_driver_reads_the_file(rule, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "code.json").write_text('{"bytecode": "0x6000"}')
    records = []
    found = sluice.cluster.create2(init_code_file="code.json", on_record=records.append, **rule)
    assert found.hits == sluice.create2(init_code=b"\x60\x00", **rule).hits != []
    assert records[-1:] == (found.hits if "best" in rule else [])


@pytest.mark.parametrize("goal", [{"count_hits": True}, {"histogram": 200}, {"top": 500}], ids=str)
def test_an_experiment_has_one_machines_result(goal):
    source = """#include <sluice.h>
        u64 score(u64 i) { return i * i % 1000003 + table_u8(i % 3); }
        bool test(u64 i) { return score(i) % 2; }
        void observe(u64 i) { tally(score(i) % 256); }"""
    results = [
        run(source, table=b"abc", start=5, count=10**6, **goal)
        for run in (sluice.cluster.run, sluice.run)
    ]
    spread, single = ((r.status, r.hits, r.hit_count, r.histogram, r.outside) for r in results)
    assert spread == single
    assert results[0].status == "found"


def test_a_cipher_of_ones_own_runs():
    text = {"plaintext": "0x0011223344556677", "ciphertext": "0x074b7a802f3f28b1"}
    path = ROOT / "examples" / "sbox_encrypt.c"
    found = sluice.cluster.keysearch(cipher_file=path, key="0000000000c0????", **text)
    assert found.hits[0].index == 0xFFEE


def test_mistakes_are_named():
    with pytest.raises(sluice.DeviceError, match="has no GPU"):
        sluice.cluster.solve(zero_bits=1, device="cuda")
    with pytest.raises(sluice.InputError, match="^variant.*turbo"):
        sluice.cluster.solve(zero_bits=1, variant="turbo")


def test_a_checkpoint_passes_between_a_cluster_and_the_command(tmp_path):
    path, hits = tmp_path / "search.json", []
    command = ("solve", "--zero-bits", 16, "--all")
    resume = (*command, "--count", 2**50, "--checkpoint", path, "--time-limit", 0.05)
    before = len(result_of(*resume)["hits"])
    stopped = sluice.cluster.solve(
        zero_bits=16,
        all=True,
        count=2**50,
        checkpoint=path,
        on_hit=hits.append,
        should_stop=lambda: len(hits) > before + 10,
    )
    assert stopped.status == "stopped"
    resumed = result_of(*resume)
    end = int(resumed["resume_from"])
    assert end >= stopped.resume_from > hits[-1].index
    found = [index for index in indices_in(resumed) if index < end]
    assert found == indices_in(result_of(*command, "--count", end))


def test_cpus_take_over_from_a_gpu_that_is_broken_or_held(cluster, monkeypatch):
    if any(device.gpu for device in sluice.devices()):
        pytest.skip("this machine's GPU works")
    monkeypatch.setattr(sluice.cluster, "_RETRIES", 0)
    search = {"prefix": b"z", "zero_bits": 16}
    expected = sluice.solve(**search).hits
    node = cluster.add_node(**{**NODE, "num_cpus": 0, "num_gpus": 1})
    with pytest.warns(RuntimeWarning, match="GPUs failed.*going on without them") as caught:
        # The CPUs may finish before the GPU has had time to fail.
        for _ in range(50):
            assert sluice.cluster.solve(**search).hits == expected
            if any(warning.category is RuntimeWarning for warning in caught):
                break

    with pytest.raises(sluice.SearchError, match="GPUs failed") as failure:
        sluice.cluster.solve(**search, start=5, device="gpu")
    assert failure.value.so_far.resume_from == 5

    monkeypatch.setattr(sluice.cluster, "_FIRST_TIMEOUT", 0.5)
    holder = ray.remote(num_gpus=1, num_cpus=0)(lambda: time.sleep(600)).remote()
    until(lambda: not ray.available_resources().get("GPU"))
    assert sluice.cluster.solve(**search).hits == expected
    ray.cancel(holder, force=True)
    cluster.remove_node(node)


def test_each_part_names_the_gpu_that_ray_gave_it(cluster, tmp_path):
    def search(device, **_):
        """Waits for the other part, so that each holds a GPU."""
        (tmp_path / f"{device} {os.environ.get('CUDA_VISIBLE_DEVICES')}").touch()
        deadline = time.monotonic() + 60
        while len(list(tmp_path.iterdir())) < 2 and time.monotonic() < deadline:
            time.sleep(0.05)
        return sluice.solve(zero_bits=1, device="cpu")

    node = cluster.add_node(**{**NODE, "num_cpus": 0, "num_gpus": 2})
    (gpus,) = sluice.cluster._kinds_for("opencl")
    part = sluice.cluster._search_part.options(**gpus.request)
    ray.get([part.remote(search, gpus.keywords) for _ in range(2)])
    cluster.remove_node(node)
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    assert sorted(os.listdir(tmp_path)) == [f"opencl:{number} {visible}" for number in (0, 1)]


def test_a_part_whose_gpu_failed_is_retried_in_a_new_process(cluster, tmp_path):
    def search(**_):
        """Fails for good in the first process that calls it, as CUDA does after a fault."""
        (tmp_path / str(os.getpid())).touch()
        if len(os.listdir(tmp_path)) == 1:
            raise sluice.DeviceError("an illegal memory access")
        return sluice.solve(zero_bits=1, device="cpu")

    node = cluster.add_node(**{**NODE, "num_cpus": 0, "num_gpus": 1})
    (gpus,) = sluice.cluster._kinds_for("cuda")
    part = sluice.cluster._search_part.options(
        **gpus.request, max_retries=3, retry_exceptions=[sluice.DeviceError]
    )
    ray.get(part.remote(search, gpus.keywords))
    cluster.remove_node(node)
    assert len(os.listdir(tmp_path)) == 2


def test_no_range_is_lost_with_a_worker_and_then_a_node(cluster):
    search = {"prefix": b"y", "zero_bits": 14, "all": True, "count": 2**28}
    victim = ray.get(worker_id.remote())
    faults = {
        2**24: lambda: os.kill(victim, signal.SIGKILL),
        2**26: lambda: cluster.remove_node(next(iter(cluster.worker_nodes)), allow_graceful=False),
    }

    def strike(progress):
        if faults and progress.searched > min(faults):
            faults.pop(min(faults))()

    result = sluice.cluster.solve(**search, on_progress=strike)
    assert (faults, result.searched) == ({}, 2**28)
    assert result.hits == sluice.solve(**search).hits
