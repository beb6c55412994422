"""What scripts/release has made runs on an old Linux, outside the checkout.

"Old" means that the program starts through the loader and the C library of glibc 2.17.
"""

import hashlib
import itertools
import json
import re
import subprocess

import pytest
from harness import ROOT, TIMEOUT, skip_unless_required, until
from pools import BitcoinPool

RELEASE = ROOT / "build" / "release"
OLD_LIBRARIES = RELEASE / "tools" / "x86_64-conda-linux-gnu" / "sysroot" / "lib64"
SOLVE = ["solve", "--prefix", "hello ", "--zero-bits", "16", "-d", "cpu", "--json"]
NONCE = next(
    n for n in itertools.count() if hashlib.sha256(b"hello %d" % n).hexdigest().startswith("0000")
)


def output_of(*command, **settings):
    return subprocess.check_output(command, text=True, timeout=TIMEOUT, cwd="/", **settings)


def nonce_from(program):
    return int(json.loads(output_of(program, *SOLVE))["hits"][0]["index"])


def on_old_glibc(program):
    """Returns a copy that names the old loader, which cannot start a PIE from its command line."""
    copy = program.with_name("old-sluice")
    patchelf = [RELEASE / "tools" / "bin" / "patchelf", "--output", copy, "--force-rpath"]
    loader = OLD_LIBRARIES / "ld-linux-x86-64.so.2"
    output_of(*patchelf, "--set-rpath", OLD_LIBRARIES, "--set-interpreter", loader, program)
    loaded = output_of(copy, env={"LD_TRACE_LOADED_OBJECTS": "1"})
    assert f"libc.so.6 => {OLD_LIBRARIES}" in loaded
    return copy


@pytest.fixture(autouse=True)
def without_the_checkouts_module(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)


def package(pattern):
    (path,) = (RELEASE / "packages").glob(pattern)
    return path


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tarball")
    output_of("tar", "-xf", package("*.tar.gz"), "-C", folder, "--strip-components=1")
    return folder / "bin" / "sluice"


def test_the_program_needs_only_an_old_c_library(program):
    assert nonce_from(on_old_glibc(program)) == NONCE
    dynamic = output_of("readelf", "--dynamic", program)
    assert not re.search("RPATH|RUNPATH", dynamic)
    needed = set(re.findall(r"Shared library: \[(\w+)", dynamic))
    assert {"libc"} <= needed <= {"ld", "libc", "libdl", "libm", "libpthread", "librt"}


def test_a_function_runs_on_the_old_c_library(program, file):
    source = file("bool test(u64 i) { return i * i == 99980001; }")
    result = json.loads(output_of(on_old_glibc(program), "run", source, "-d", "cpu", "--json"))
    assert result["hits"] == [{"index": "9999"}]


def test_the_deb_asks_only_for_that_library(tmp_path):
    assert output_of("dpkg-deb", "--field", package("*.deb"), "Depends") == "libc6 (>= 2.17)\n"
    output_of("dpkg-deb", "--extract", package("*.deb"), tmp_path)
    assert nonce_from(on_old_glibc(tmp_path / "usr" / "bin" / "sluice")) == NONCE


def test_the_package_for_hiveos_holds_the_portable_program(tmp_path):
    output_of("tar", "-xf", package("hiveos/sluice-*.tar.gz"), "-C", tmp_path)
    assert nonce_from(on_old_glibc(tmp_path / "sluice" / "sluice")) == NONCE


@pytest.mark.parametrize("version", ["3.10", "3.11", "3.12"])
def test_a_wheel_searches(version, tmp_path):
    output_of(RELEASE / f"python{version}" / "bin" / "python", "-m", "venv", tmp_path)
    wheel = package(f"*-cp{version.replace('.', '')}-*manylinux_2_17_x86_64*.whl")
    assert ("-abi3-" in wheel.name) == (version == "3.12")
    output_of(tmp_path / "bin" / "pip", "install", "--disable-pip-version-check", wheel)
    script = "import sluice; print(sluice.solve(prefix='hello ', zero_bits=16).hits[0].index)"
    assert int(output_of(tmp_path / "bin" / "python", "-c", script)) == NONCE
    assert nonce_from(tmp_path / "bin" / "sluice") == NONCE


@pytest.mark.parametrize("bundle", ["ssl/certs/ca-certificates.crt", "pki/tls/certs/ca-bundle.crt"])
def test_the_systems_authorities_are_trusted(program, certificate, tmp_path, bundle):
    """The miner sees an /etc of its own, which holds only the pool's certificate."""
    private = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*private, "true"]).returncode != 0:
        skip_unless_required("cluster", "this system allows no private namespace")
    path = tmp_path / "etc" / bundle
    path.parent.mkdir(parents=True)
    path.write_bytes(certificate.path.read_bytes())
    script = f'unset SSL_CERT_FILE SSL_CERT_DIR; mount --bind {tmp_path}/etc /etc && exec "$@"'
    with BitcoinPool(tls=certificate.context) as pool:
        miner = [program, "mine", "-a", "sha256d", "-o", f"stratum+tls://127.0.0.1:{pool.port}"]
        miner += ["-u", "rig", "-d", "cpu", "--untuned"]
        with subprocess.Popen([*private, "sh", "-c", script, "sh", *miner]) as process:
            try:
                until(lambda: pool.calls)
            finally:
                process.kill()
