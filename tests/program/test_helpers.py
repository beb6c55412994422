"""What <sluice.h> gives a file: the table, hashes, the scratch and slices."""

import json
import random
import struct

import numpy
import pytest
from Crypto.Cipher import ARC4
from functions import DEVICES, hits_of
from harness import DEVICE, ROOT, SOAK, result_of, run
from hashes import HASHES

HEADER = "#include <sluice.h>\n"


@pytest.fixture
def table(tmp_path):
    def write(contents):
        (tmp_path / "table.bin").write_bytes(contents)
        return ("--table", tmp_path / "table.bin")

    return write


@DEVICES
def test_a_table_is_read_as_bytes_and_as_little_endian_words(device, file, table):
    contents = random.Random(1).randbytes(100_003)
    source = """bool test(u64 i) {
        const u64 n = table_size();
        return (table_u8(i % n) + table_u32(i % (n / 4)) + (table_u64(i % (n / 8)) >> 9)) % 97 == 0;
    }"""
    words = struct.unpack_from("<25000I", contents)
    longs = struct.unpack_from("<12500Q", contents)
    expected = [
        i
        for i in range(100_010)
        if ((contents[i % 100_003] + words[i % 25_000]) % 2**32 + (longs[i % 12_500] >> 9)) % 97
        == 0
    ]
    flags = (*table(contents), "--count", 100_010, "--all", "-d", device)
    assert hits_of(file(HEADER + source), *flags) == expected


@pytest.mark.skipif(not SOAK, reason="it takes 15 GiB of memory; set SLUICE_SOAK=1")
def test_a_table_may_pass_4_gib(file, table):
    flags = table(b"")
    with flags[1].open("wb") as sparse:
        sparse.seek(2**32 + 8)
        sparse.write(struct.pack("<Q", 77))
    source = file(HEADER + "bool test(u64 i) { return table_u64(i) == 77; }")
    assert hits_of(source, *flags, "--count", 2**29 + 2, "--all", "-d", DEVICE) == [2**29 + 1]


@DEVICES
def test_a_read_past_the_table_ends_the_search_there(device, file, table):
    source = file(HEADER + "bool test(u64 i) {\n return table_u32(i) == 0; }")
    outcome = run("run", source, *table(bytes(14)), "--all", "--count", 9, "-d", device)
    assert (outcome.returncode, outcome.stdout.split()) == (3, ["0", "1", "2"])
    assert "mine.c:3: at index 3, the function reads past the end of the table" in outcome.stderr


def test_a_table_counts_in_a_checkpoints_identity(file, table, tmp_path):
    search = ("run", file(HEADER + "bool test(u64 i) { return table_u8(i); }"), "--count", 2)
    search += ("--checkpoint", tmp_path / "state.json")
    assert [run(*search, *table(b"\0" + last)).returncode for last in (b"\1", b"\1", b"\2")] == [
        0,
        0,
        2,
    ]


def test_a_table_that_cannot_be_used_is_refused(file, table, tmp_path):
    def refusal(*flags):
        outcome = run("run", file(HEADER + "bool test(u64 i) { return table_u8(0); }"), *flags)
        assert outcome.returncode == 2
        return outcome.stderr

    assert "mine.c:2: the function reads the table, but none was given" in refusal()
    assert "--table: is empty" in refusal(*table(b""))
    numpy.save(tmp_path / "words.npy", numpy.arange(4))
    assert "NumPy's header" in refusal("--table", tmp_path / "words.npy")
    numpy.savez(tmp_path / "words.npz", numpy.arange(4))
    assert "an archive of NumPy's" in refusal("--table", tmp_path / "words.npz")
    assert "--table: may be given only once" in refusal(*table(b"1"), *table(b"2"))
    assert "looks like text" in refusal(*table(b"1,2,3"), "--top", 0)
    with table(b"")[1].open("wb") as sparse:
        sparse.truncate(2**42)
    assert "has 4398046511104 bytes (4 TiB), and the free" in refusal("--table", sparse.name)


def hashing(name, size):
    """Returns a file that tallies each byte of the digest of a message of `size` bytes."""
    return f"""{HEADER}void observe(u64 i) {{
        u8 message[300], digest[64] = {{0}};
        for (int k = 0; k < 300; k++) message[k] = k == 0 ? i : k;
        {name.replace("-", "_")}(message, {size}, digest);
        for (int k = 0; k < 64; k++) tally(256 * k + digest[k]);
    }}"""


def tallies_of(digests):
    counts = [0] * 16384
    for digest in digests:
        for k, byte in enumerate(digest.ljust(64, b"\0")):
            counts[256 * k + byte] += 1
    return list(map(str, counts))


def digest_tallies(name, sizes):
    messages = (
        bytes([i % 256, *(k % 256 for k in range(1, size))])[:size] for i, size in enumerate(sizes)
    )
    return tallies_of(map(HASHES[name], messages))


@pytest.mark.parametrize("name", HASHES)
def test_a_hash_takes_every_length(file, name):
    flags = ("--count", 300, "--histogram", 16384, "-d", DEVICE)
    result = result_of("run", file(hashing(name, "i % 512")), *flags)
    assert result["histogram"] == digest_tallies(name, range(300))


def test_blake3_takes_messages_of_several_chunks(file):
    source = f"""{HEADER}void observe(u64 i) {{
        u8 message[7200], digest[64] = {{0}};
        for (int k = 0; k < 7200; k++) message[k] = k % 251;
        blake3(message, 1024 * (i / 3 % 7 + 1) + i % 3 - 1, digest);
        for (int k = 0; k < 64; k++) tally(256 * k + digest[k]);
    }}"""
    sizes = [1024 * chunks + more for chunks in range(1, 8) for more in (-1, 0, 1)]
    digests = (HASHES["blake3"](bytes(k % 251 for k in range(size))) for size in sizes)
    flags = ("--count", len(sizes), "--histogram", 16384, "-d", DEVICE)
    assert result_of("run", file(source), *flags)["histogram"] == tallies_of(digests)


@DEVICES
@pytest.mark.parametrize(
    ("name", "size"), [("sha256", 55), ("sha1", 56), ("md5", 9), ("blake3", 64)]
)
def test_a_hash_of_a_constant_length(device, file, name, size):
    flags = ("--count", 100, "--histogram", 16384, "-d", device)
    assert result_of("run", file(hashing(name, size)), *flags)["histogram"] == digest_tallies(
        name, [size] * 100
    )


def test_a_files_own_names_win_with_the_header_and_without(file):
    own = """static u64 tally(u64 i) { return i + 1; }
        static int sha256(int i) { return 2 * i; }
        static const u8 scratch[1] = {3}, slice = 4;
        void observe(void) {}
        bool test(u64 i) { return tally(sha256(i)) == scratch[0] + slice; }"""
    assert [hits_of(file(header + own), "--count", 9) for header in ("", HEADER)] == [[3], [3]]


def random_word(n):
    x = (n + 1) * 0x9E3779B97F4A7C15 % 2**64
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    x = (x ^ x >> 27) * 0x94D049BB133111EB % 2**64
    return x ^ x >> 31


@DEVICES
def test_rc4_in_the_scratch_has_rc4s_keystream(device):
    counts = [0] * 768
    for i in range(1001):
        key = struct.pack("<2Q", random_word(2 * i), random_word(2 * i + 1))
        for position, byte in enumerate(ARC4.new(key).encrypt(bytes(3))):
            counts[256 * position + byte] += 1
    flags = ("-D", "BYTES=3", "--count", 1001, "--histogram", 768, "-d", device)
    result = result_of("run", ROOT / "examples" / "rc4_keystream.c", *flags)
    assert result["histogram"] == list(map(str, counts))


@DEVICES
@pytest.mark.parametrize("bits", [16, 64])
def test_the_scratch_starts_as_zeros_for_each_index(device, file, bits):
    source = f"""{HEADER}bool test(u64 i) {{
        u{bits}* words = (u{bits}*)scratch();
        words[3] = 0x1234;
        words[i % 32] += i << 40 | i;
        return (words[i / 32 % 32] ^ words[i / 32 % 32] >> 8) % 7 == 1;
    }}"""

    def passes(i):
        word = 0x1234 * (i // 32 % 32 == 3) + (i << 40 | i) * (i % 32 == i // 32 % 32)
        word %= 2**bits
        return (word ^ word >> 8) % 7 == 1

    flags = ("--count", 20_000, "--all", "-d", device, "--block-size", 32)
    assert hits_of(file(source), *flags) == list(filter(passes, range(20_000)))


SLICED = f"""{HEADER}
    bool test(u64 i) {{
        return ((i & i >> 3) ^ (~i >> 1 | i >> 6) ^ (i >> 31 & ~(i >> 63)) ^ i >> 37) & ~i >> 4 & 1;
    }}
    slice test_slices(const slice i[64]) {{
        return ((i[0] & i[3]) ^ (~i[1] | i[6]) ^ (i[31] & ~i[63]) ^ i[37]) & ~i[4];
    }}"""


def passes_sliced(i):
    return ((i & i >> 3) ^ (~i >> 1 | i >> 6) ^ (i >> 31 & ~(i >> 63)) ^ i >> 37) & ~i >> 4 & 1


@pytest.mark.parametrize(
    ("device", "variant"),
    sorted(
        {("cpu", "vector"), ("cpu", "unrolled")}
        | {(gpu, name) for gpu in {"opencl", DEVICE} - {"cpu"} for name in ("plain", "lop3")}
    ),
    indirect=["device"],
)
def test_a_sliced_test_has_the_plain_ones_hits_and_count(device, variant, file):
    for first, count in ((3, 9), (37, 70_000), (2**37 - 2500, 5001), (2**64 - 777, 777)):
        expected = list(filter(passes_sliced, range(first, first + count)))
        flags = (file(SLICED), "--sliced", "--start", first, "--count", count, "-i", 13)
        flags += ("-d", device, "--variant", variant)
        assert hits_of(*flags, "--all") == expected
        assert result_of("run", *flags, "--count-hits")["hit_count"] == str(len(expected))


def test_the_sliced_example_finds_simons_key():
    key = 0x1918_1110_0908_0100
    flags = ("--sliced", "--expect", key, "--start", key - 10**6, "--count", 2**21, "--all")
    assert hits_of(ROOT / "examples" / "simon_sliced.c", *flags, "-d", DEVICE) == [key]


@DEVICES
@pytest.mark.parametrize(
    ("slices", "flags", "cause"),
    [
        ("0", "--expect 1048576", "`test` passes index 1048576, and `test_slices` does not"),
        ("i[20] | i[15]", "--all", "`test` rejects index 32768, and `test_slices` does not"),
        ("i[20] | i[3]", "--count-hits", "`test` rejects index 8, and `test_slices` does not"),
    ],
    ids=["missed", "false", "count"],
)
def test_a_wrong_sliced_test_is_blamed_on_the_file(device, file, slices, flags, cause):
    source = f"""{HEADER}bool test(u64 i) {{ return i >> 20 & 1; }}
        slice test_slices(const slice i[64]) {{ return {slices}; }}"""
    outcome = run("run", file(source), "--sliced", "--count", 2**16, *flags.split(), "-d", device)
    assert (outcome.returncode, cause in outcome.stderr) == (2, True), outcome.stderr


@DEVICES
def test_a_rare_hit_in_a_sliced_count_is_checked(device, file):
    source = f"""{HEADER}bool test(u64 i) {{ return i == 0; }}
        slice test_slices(const slice i[64]) {{
            slice all = ~0u;
            for (int bit = 0; bit < 30; bit++) all &= i[bit];
            return all;
        }}"""
    flags = ("--sliced", "--count-hits", "--start", 2**29 + 2**28, "--count", 2**28 + 2**27)
    outcome = run("run", file(source), *flags, "-d", device)
    cause = f"`test` rejects index {2**30 - 1}, and `test_slices` does not"
    assert (outcome.returncode, cause in outcome.stderr) == (2, True), outcome.stderr


@pytest.mark.parametrize("device", sorted({"opencl", DEVICE} - {"cpu"}), indirect=True)
def test_mapped_logic_may_pick_a_tables_entry(device, file):
    entries = ",".join(f"{n * 2654435761 % 2**32}u" for n in range(256))
    source = f"""{HEADER}static const u32 entries[256] = {{{entries}}};
        static u32 passing(u32 group) {{ return entries[(group * 77 ^ group * 0x1234567) & 255]; }}
        bool test(u64 i) {{ return passing(i >> 5) >> (i & 31) & 1; }}
        slice test_slices(const slice i[64]) {{
            u32 group = 0;
            for (int bit = 0; bit < 20; bit++) group |= (i[bit + 5] & 1) << bit;
            return passing(group);
        }}"""
    search = (file(source), "--count", 2**13, "--all")
    assert hits_of(*search, "--sliced", "-d", device, "--variant", "lop3") == hits_of(*search) != []


def test_a_sliced_search_with_no_known_hit_gets_a_warning(file):
    outcome = run("run", file(SLICED), "--sliced", "--json")
    assert "nothing shows that `test_slices` passes" in outcome.stderr
    assert json.loads(outcome.stdout)["hits"] == [{"index": "0"}]
    count = ("run", file(SLICED), "--sliced", "--count-hits", "--count", 99)
    assert "nothing shows" in run(*count).stderr
    assert "nothing shows" not in run(*count, "--expect", 0).stderr
