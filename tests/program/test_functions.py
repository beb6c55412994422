"""`sluice run`, on the examples and on files as people write them."""

import os
import random
import re

import pytest
from functions import DEVICES, hits_of
from harness import DEVICE, ROOT, need_program, result_of, run


def toy_cipher(block, key):
    block, key = list(block), key.to_bytes(8, "big")
    for turn in range(12):
        for i in range(8):
            entry = pow(45, block[i - 1] ^ key[(i + turn) % 8], 257) % 256
            block[i] ^= entry ^ (block[(i + 3) % 8] >> 1)
    return bytes(block)


def collatz_steps(n):
    steps = 0
    while n > 1:
        n, steps = 3 * n + 1 if n % 2 else n // 2, steps + 1
    return steps


@DEVICES
def test_the_cipher_example_finds_a_key(device):
    key, block = 0x8877_6655_4433_2211, b"sluice!!"
    data = (block + toy_cipher(block, key)).hex()
    flags = ("--data", data, "--start", key - 30_000, "--count", 70_001, "--all", "-d", device)
    assert hits_of(ROOT / "examples" / "sbox_cipher.c", *flags) == [key]


@DEVICES
def test_the_collatz_example_finds_every_long_path(device):
    numbers = range(63_720_000, 63_730_001)
    flags = ("--start", numbers[0], "--count", len(numbers), "--all", "-d", device)
    expected = [n for n in numbers if collatz_steps(n) > 700]
    assert hits_of(ROOT / "examples" / "collatz.c", *flags) == expected != []


@DEVICES
def test_tables_helpers_and_data_give_whole_sets(device, file):
    sizes = (256, 16, 300, 256, 256, 64)
    tables = [
        [(37 * i * i + 11 * n + i) % 256 for i in range(size)] for n, size in enumerate(sizes)
    ]
    source = "#include <stdint.h>\nconst uint32_t wide[2] = {5, 0xfff00000};\n"
    for number, table in enumerate(tables):
        source += f"static const u8 t{number}[] = {{{', '.join(map(str, table))}}};\n"
    source += """
        static u8 local(u64 x) { return t0[t3[x & 255]] ^ t1[x % 16] ^ t2[x % 300]; }
        bool test(u64 index, const u8* data, u32 size) {
            const u8 mixed = local(index) + t4[rotl8((u8)index, 3)] + t5[popcount64(index) % 64];
            return (mixed + data[index % size] + wide[index % 2]) % 8 == 0;
        }"""

    def passes(i):
        t0, t1, t2, t3, t4, t5 = tables
        mixed = (t0[t3[i % 256]] ^ t1[i % 16] ^ t2[i % 300]) + t5[i.bit_count() % 64]
        return (
            mixed + t4[(i % 256 * 257 >> 5) % 256] + (1, 2, 254)[i % 3] + (5, 0)[i % 2]
        ) % 8 == 0

    for first in (77, 2**32 - 1000, 2**64 - 2001):
        flags = ("--data", "0102fe", "--start", first, "--count", 2001, "--all", "-d", device)
        assert hits_of(file(source), *flags) == list(filter(passes, range(first, first + 2001)))


@DEVICES
def test_names_mean_what_they_mean_in_c(device, file):
    source = """
        #ifdef DEBUG
        #include <stdio.h>
        const u8 S1[4] = {0};
        #else
        const u8 S1[4] = {3, 2, 1, 0};
        #endif
        const u8 S2[4] = {1, 3, 0, 2}, unused[1] = {0};
        const u8 hidden[4] = {0, 1, 2, 3};
        #define LOOK(S1, x) S1[(x) % 4]
        #define PASTE(n, x) S##n[(x) % 4]
        #define ADDER(name, n) static uint_fast8_t name(u32 x) { return x + UINT8_C(n); }
        ADDER(line, 1)
        typedef struct { u8 S2[4]; } Box;
        static u8 pick(const u8* hidden, u32 x) { return hidden[x % 4]; }
        bool test(u64 i) {
            static const u32 weights[2] = {10, 100};
            const Box box = {{9, 8, 7, 6}};
            const u32 product = weights[i / 4 % 2] * LOOK(S2, i / 8);
            return line(pick(box.S2, i) + product + PASTE(1, i / 32)) == 210;
        }"""
    expected = [
        i
        for i in range(500)
        if (1 + 9 - i % 4 + (10, 100)[i // 4 % 2] * (1, 3, 0, 2)[i // 8 % 4] + 3 - i // 32 % 4)
        % 256
        == 210
    ]
    assert hits_of(file(source), "--count", 500, "--all", "-d", device) == expected != []


# Each of these passes index 1234 alone, when it is built with cc.
ORDINARY_C = {
    "macros of standard headers in #if": """
        #include <stdbool.h>
        #include <stdint.h>
        #if true && UINT32_MAX > 65535 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
        bool test(u64 i) { return i == 1234; }
        #else
        bool test(u64 i) { return i == 7; }
        #endif""",
    "names that a GPU's language has": """
        static u32 local(u32 kernel, u32 half) { u32 class = kernel; return class + half; }
        typedef u16 uint, v1;
        bool test(u64 step) { uint v1 = 70000; return local(step, v1) == 1234 + 4464; }""",
    "long and long long": """
        bool test(u64 i) {
            return i * (sizeof(long) + sizeof 1LL) + __builtin_clzll(i | 1) == 1234 * 16 + 53;
        }""",
    "signed overflow and casts of pointers": """
        static int twice(int* number, short* half) { *number = 1; *half = 2; return *number; }
        bool test(u64 i) {
            int x, near_the_top = 2147483647 - 1233 + (int)i;
            return twice(&x, (short*)&x) == 2 && near_the_top + 1 > near_the_top &&
                   near_the_top - 1 > near_the_top;
        }""",
    "a static table in a function": """
        static const u8* row(void) { static const u8 bytes[] = {9, 4, 2, 1}; return bytes; }
        bool test(u64 i) { return i / 4 == 308 && row()[i % 4] == 2; }""",
    "pointers to keys, rows and strings": """
        static u8 key[2][2] = {{1, 0}, {0, 0}};
        static u32 at(const void* bytes, u32 i) { return ((const u8*)bytes)[i]; }
        bool test(u64 i) {
            return i / 4 == 308 && at(i & 1 ? (const void*)"no" : key[i / 2 % 2], 0) == 0;
        }""",
    "a table that no shared memory holds": """
        static const u8 large[300000] = {[1234 * 200] = 5};
        bool test(u64 i) { return large[i * 200 % 300000] == 5 && i < 1500; }""",
    "the string functions": """
        #include <string.h>
        bool test(u64 i) {
            char text[12];
            memset(text, 0, sizeof text);
            for (u64 rest = i; rest > 0; rest /= 10) {
                memmove(text + 1, text, strlen(text));
                text[0] = '0' + rest % 10;
            }
            return strcmp(text, "1234") == 0 && memcmp(text, "12", 2) == 0;
        }""",
    "a whole program with CUDA's qualifiers": """
        #include <assert.h>
        #include <limits.h>
        #include <stdio.h>
        #include <stdlib.h>
        __constant__ unsigned wanted = 1234;
        __device__ __forceinline__ bool test(u64 i) { assert(i < UINT_MAX); return i == wanted; }
        int main(int argc, char** argv) {
            FILE* out = stdout;
            fprintf(out, "%d\\n", test(strtoul(argv[1], NULL, 10)));
        }""",
    "recursion and pointers to functions": """
        static u32 gcd(u32 a, u32 b) { return b == 0 ? a : gcd(b, a % b); }
        static u32 none(u32 a, u32 b) { return 0; }
        static u32 (*const choices[])(u32, u32) = {gcd, none};
        bool test(u64 i) { return i > 0 && i < 2000 && choices[i % 2](i, 617 * 3) == 617; }""",
    "bit-fields, which are promoted to int": """
        struct Flags { unsigned low : 3; int sign : 2; };
        bool test(u64 i) {
            struct Flags flags = {i, i >> 3};
            return flags.low - 3 < 0 && flags.sign == -2 && i / 32 == 38 && flags.low == 2;
        }""",
    "functions without prototypes": """
        static add();
        bool test(i) u64 i; { static u8 pair[] = {200, 34}; return add(pair, 1000, 256) == i; }
        static add(bytes, more, lost) register unsigned char *bytes, lost; {
            return bytes[0] + bytes[1] + more + lost;
        }""",
    "a local array that the index permutes": """
        bool test(u64 i) {
            u8 state[256];
            for (int k = 0; k < 256; k++) state[k] = k;
            const u8 a = i, b = i >> 8, kept = state[a];
            state[a] = state[b], state[b] = kept;
            return state[210] == 4 && state[4] == 210 && a > b;
        }""",
}


@DEVICES
@pytest.mark.parametrize("kind", ORDINARY_C)
def test_ordinary_c_means_the_same_on_every_device(device, file, kind):
    assert hits_of(file(ORDINARY_C[kind]), "--count", 4096, "--all", "-d", device) == [1234]


@DEVICES
@pytest.mark.parametrize(
    "body",
    [
        "return n < 2 ? n : n + f(n - 1);",
        "if (n < 2) return n; u64 rest = f(n - 1); return n + rest;",
    ],
)
def test_deep_recursion_may_leave_a_variable_unset_until_its_call_returns(device, file, body):
    source = f"u64 f(u64 n) {{ {body} }} bool test(u64 i) {{ return f(i) == 150 * 151 / 2; }}"
    outcome = run("run", file(source), "--count", 200, "-d", device, "--print", "index")
    assert (outcome.stdout, "before it is set" in outcome.stderr) == ("150\n", False)


@DEVICES
@pytest.mark.parametrize("kind", ["signed char", "int", "unsigned", "long", "unsigned long"])
def test_a_switch_finds_each_of_many_cases_in_any_order(device, file, kind):
    starts = random.Random(kind).sample(range(-120, 120, 4), 45)
    ranges = [range(start, start + 1 + number % 3) for number, start in enumerate(starts)]
    cases = "".join(
        f"case {values[0]} ... {values[-1]}: return i >> 8 == {number};"
        for number, values in enumerate(ranges)
    )
    source = f"bool test(u64 i) {{ switch (({kind})(signed char)i) {{ {cases} }} return 0; }}"
    expected = [
        number << 8 | value % 256 for number, values in enumerate(ranges) for value in values
    ]
    assert hits_of(file(source), "--count", 45 << 8, "--all", "-d", device) == expected


@pytest.mark.parametrize("size", [400, 1100])
def test_a_large_switch_is_not_vectorised(file, size):
    cases = "".join(f"case {k}: x = i * {2 * k + 1}; break;" for k in range(size))
    source = f"bool test(u64 i) {{ u64 x = 0; switch (i % 2048) {{ {cases} }} return x == 21; }}"
    flags = (file(source), "--count", 1000, "-d", "cpu")
    assert hits_of(*flags) == [3]
    assert run("run", *flags, "--variant", "vector").returncode == 2


def test_a_file_whose_name_is_not_utf8_can_be_tuned_and_resumed(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    path = tmp_path / os.fsdecode(b"caf\xe9.c")
    path.write_text("bool test(u64 i) { return i == 5; }")
    assert run("tune", "--file", path, "-d", "cpu", "--seconds", 0.01, "--json").returncode == 0
    assert "caf\ufffd.c" in (tmp_path / "sluice" / "tuning.json").read_text()
    for _ in range(2):
        assert hits_of(path, "--checkpoint", tmp_path / "saved", "-d", "cpu") == [5]


def test_the_folder_of_a_compilation_that_was_cut_short_is_removed_later(
    file, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    old, recent, own = (tmp_path / "sluice" / f"sluice-build-{name}" for name in "abc")
    for folder in (old, recent, own):
        folder.mkdir(parents=True)
        (folder / ("notes" if folder == own else "sluice-function.c")).touch()
        os.utime(folder, None if folder == recent else (0, 0))
    assert hits_of(file("bool test(u64 i) { return i == 5; }"), "-d", "cpu") == [5]
    assert [folder.exists() for folder in (old, recent, own)] == [False, True, True]


@pytest.mark.parametrize("variant", ["vector", "unrolled", "plain"])
def test_each_variant_for_the_cpu_rotates_16_bit_words(file, variant):
    source = """
        static u16 turn(u16 x, int by) { return x << by | x >> (16 - by); }
        bool test(u64 i) {
            u16 x = i, y = i >> 16;
            for (u64 round = 0; round < 12; round++) x = turn(x, 9) + (y ^= x * 3) ^ ~round;
            return x < 999;
        }"""

    def passes(i):
        x, y = i % 2**16, i >> 16
        for turn in range(12):
            y = (y ^ x * 3) % 2**16
            x = ((x << 9 | x >> 7) + y ^ ~turn) % 2**16
        return x < 999

    flags = ("--start", 64_001, "--count", 3000, "--all", "-d", "cpu", "--variant", variant)
    assert hits_of(file(source), *flags) == list(filter(passes, range(64_001, 67_001)))


@DEVICES
@pytest.mark.parametrize(
    ("body", "warning"),
    [
        ("u32 n = 1200; return i == minus(next(&n), next(&n)) + 1233;", "changes 'n'"),
        ("u32 unset; return i == unset + 1234;", "used before it is set"),
        ("return (u32)i << 32 == 1234;", "shifted by 32"),
    ],
    ids=["order", "unset", "shift"],
)
def test_what_c_leaves_open_has_one_meaning_and_a_warning(device, file, body, warning):
    source = f"""static u32 next(u32* n) {{ return ++*n; }}
        static u32 minus(u32 a, u32 b) {{ return a - b; }}
        bool test(u64 i) {{ {body} }}"""
    outcome = run("run", file(source), "--count", 4096, "--all", "-d", device)
    assert outcome.stdout == "1234\n"
    assert re.search(f"warning: .*mine.c:3: .*{warning}", outcome.stderr)


@DEVICES
def test_a_file_is_refused_if_the_compiler_reads_undefined_c_differently(device, file):
    outcome = run("run", file("bool test(u64 i) {\n return 1u << i == 128; }"), "-d", device)
    assert outcome.returncode == 2
    assert re.search("mine.c:2: at index .* a shift by 32 or more", outcome.stderr)


def test_a_table_that_only_main_fills_gets_a_warning(file):
    source = "u8 t[9];\nbool test(u64 i) { return t[i % 9]; }\nint main() { t[1] = 1; }"
    outcome = run("run", file(source), "--count", 99)
    assert (outcome.returncode, "mine.c:2: 't' has no initial value" in outcome.stderr) == (1, True)


@pytest.mark.parametrize(("mark", "line_end"), [("\ufeff", "\r\n"), ("", "\r")])
def test_a_mark_and_other_line_ends_change_nothing(file, mark, line_end):
    source = mark + "// Seven.\n#define N \\\n 7\nbool test(u64 i) { return i == N; }"
    assert hits_of(file(source.replace("\n", line_end)), "--count", 99) == [7]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("\n\nbool test(u64 i) { return j; }", "mine.c:3:"),
        ("bool other(u64 i) { return true; }", "must define bool test"),
        ('\n#include "absent.h"\nbool test(u64 i) { return true; }', "mine.c:2: 'absent.h'"),
        ("bool test(u64 i) { return true; }".encode("utf-16"), "save it as UTF-8"),
        (" " * (2**20 + 1), "limit of 1 MiB"),
        ("const u8 t[] = {1}\nbool test(u64 i) { return t[0]; }", "mine.c:2:"),
        ("bool test(u64 i) {\n static u8 n; return ++n; }", "mine.c:2: the function writes to 'n'"),
        ("bool test(u64 i, const u8* d) {\n return ++*(u8*)d; }", "mine.c:2: the function writes"),
        (
            "u8 t[1];\n__attribute__((constructor)) void fill() { t[0] = 1; }",
            "mine.c:2: a construc",
        ),
        (
            "static __int128 n;\nbool test(u64 i) { return ++n == 7; }",
            "mine.c:1: all indices share",
        ),
        ("#include <math.h>", "only assert.h"),
        ("#if 1\n#error no such key\n#endif", "mine.c:2: #error no such key"),
        ("bool test(u64 i) { return " + "(" * 9999 + "i; }", "mine.c:1"),
        ("bool test(u64 i, u32 size) { return i == size; }", "must define bool test"),
        ("bool test(const u8* data, u64 i) { return i == *data; }", "must define bool test"),
        ("bool test(u64 i, u32 size) { return i == j; }", "'j'"),
    ],
    ids=range(16),
)
def test_a_bad_file_is_refused_with_its_cause(file, source, cause):
    outcome = run("run", file(source))
    assert (outcome.returncode, cause in outcome.stderr) == (2, True), outcome.stderr


def test_headers_are_found_beside_the_file_and_in_folders(file, tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "beside.h").write_text("#pragma once\n#include <far.h>\nenum { NEAR = 30 };\n")
    (tmp_path / "more" / "far.h").write_bytes(b"\xef\xbb\xbf#define FAR 200\r\n")
    source = """#define NAME "beside.h"
        #include NAME
        #include "beside.h"
        bool test(u64 i) { return i == THOUSAND * ONE + FAR + NEAR + SQUARE(2); }"""
    flags = (f"-I{tmp_path / 'more'}", "-D", "THOUSAND=1000", "-DONE", "--define=SQUARE(x)=x*x")
    assert hits_of(file(source), *flags, "--count", 4096, "-d", DEVICE) == [1234]
    assert "is not NAME or NAME=VALUE" in run("run", file(source), "-D", "1=2").stderr


def test_a_checkpoint_belongs_to_its_headers_and_definitions(file, tmp_path):
    header = tmp_path / "wanted.h"
    header.write_text("#define WANTED 7\n")
    source = file('#include "wanted.h"\nbool test(u64 i) { return i == WANTED + MORE; }')
    search = ("run", source, "--count", 99, "--checkpoint", tmp_path / "saved.json")
    assert run(*search, "-DMORE=1").returncode == 0
    assert "belongs to another search" in run(*search, "-DMORE=2").stderr
    header.write_bytes(b"#define WANTED 7\r\n")
    assert run(*search, "-DMORE=1").returncode == 0
    header.write_text("#define WANTED 8\n")
    assert "belongs to another search" in run(*search, "-DMORE=1").stderr


@pytest.mark.parametrize("device", ["opencl"], indirect=True)
def test_what_cannot_be_translated_runs_on_the_cpu_alone(device, file):
    source = file("bool test(u64 i) {\n return (unsigned __int128)i << 64 >> 64 == 7; }")
    by_default = run("run", source, "--count", 99)
    assert by_default.stdout.split() == ["index", "7"]
    assert re.search("mine.c:2: .*only on the CPU", by_default.stderr)
    refused = run("run", source, "--count", 99, "-d", device)
    assert (refused.returncode, "mine.c:2: " in refused.stderr) == (2, True)


def test_a_brace_that_is_left_open_is_reported_in_the_users_own_lines(file):
    outcome = run("run", file("bool test(u64 i) {\n    return i == 5;\n"), "--count", 9)
    assert outcome.returncode == 2
    assert re.search("mine.c:[123]:.* error: expected", outcome.stderr)
    assert "__sluice" not in outcome.stderr


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ("return i == ;", "mine.c:201:.* error: expected"),
        ("return absent(i);", "undefined.*absent"),
    ],
)
def test_many_warnings_do_not_hide_the_compilers_error(body, error, file):
    warnings = "".join(f"static const char too_large_{n} = 1000;\n" for n in range(200))
    source = f"{warnings}bool absent(u64); bool test(u64 i) {{ {body} }}"
    outcome = run("run", file(source), "--count", 9, "-d", "cpu")
    assert outcome.returncode == 2
    assert re.search(error, outcome.stderr)


@pytest.mark.parametrize("device", ["opencl"], indirect=True)
def test_without_a_compiler_hits_are_called_unconfirmed(device, file):
    search = ("run", file("bool test(u64 i) { return i == 7; }"), "--count", 99, "-d")
    environment = {**os.environ, "CC": "no-such-compiler"}
    outcome = run(*search, device, env=environment)
    assert outcome.stdout.split() == ["index", "7", "confirmed", "no"]
    assert "hits are unconfirmed" in outcome.stderr
    assert run(*search, "cpu", env=environment).returncode == 3


@DEVICES
def test_negating_the_lowest_16_bit_number_wraps_round(device, file):
    source = """bool test(u64 i) {
            if (i * i * i == 5) return false;
            short x = i ^ i >> 20, pair[2] = {i >> 3, i >> 4};
            pair[i >> 16 & 1] = -x;
            return pair[i >> 17 & 1] < 0;
        }"""
    flags = ("--start", 32_766, "--count", 5, "--all", "-d", device)
    assert hits_of(file(source), *flags) == [32_766, 32_767, 32_768]


@pytest.mark.parametrize("compiler", ["gcc", "clang-22"])
def test_16_bit_lanes_give_the_whole_set(file, compiler):
    need_program(compiler)
    source = """#include <stdint.h>
        bool test(u64 index) {
            uint16_t x = index, y = index >> 16;
            for (int i = 0; i < 24; i++) { x = (x << 9 | x >> 7) + y; y = (y * 40503) ^ (x - i); }
            return x < 999;
        }"""

    def passes(index):
        x, y = index % 65536, index >> 16
        for i in range(24):
            x = ((x << 9 | x >> 7) + y) % 65536
            y = ((y * 40503) ^ (x - i)) % 65536
        return x < 999

    flags = ("--start", 63_001, "--count", 5000, "--all", "-d", "cpu", "--variant", "vector")
    outcome = run("run", file(source), *flags, env={**os.environ, "CC": compiler})
    assert list(map(int, outcome.stdout.split())) == list(filter(passes, range(63_001, 68_001)))


def test_a_function_can_be_measured_and_explained(file):
    flags = ("--file", file("bool test(u64 i) { return i * i % 1000003 == 2; }"), "-d", DEVICE)
    assert (
        result_of("bench", *flags, "--trials", 1, "--seconds", 0.05)["results"][0]["rate"]["min"]
        > 0
    )
    assert result_of("explain", *flags)["results"][0]["rate"] > 0


def test_gcc_11_gets_through_a_long_chain_of_rotations(file, monkeypatch):
    need_program("gcc-11")
    source = """bool test(u64 i) {
            u32 x = i, y = i >> 32;
            for (int n = 0; n < 100; n++) { x = rotl32(x, 7) ^ y; y += x; }
            return x == y;
        }"""
    monkeypatch.setenv("CC", "gcc-11")
    assert hits_of(file(source), "--count", 99, "--all", "-d", "cpu") == [0]


def test_a_functions_verdict_counts_what_varies_in_its_loop(file):
    source = """bool test(u64 i, const u8* data) {
            u32 x = i, y = i >> 32;
            for (int n = 0; n < 100; n++) { x = rotl32(x, 7) ^ y ^ (data[0] >> 1); y += x; }
            return x == y;
        }"""
    flags = ("--file", file(source), "--data", "09", "-d", DEVICE)
    limits = result_of("explain", *flags)["results"][0]["limits"]
    # Each round has one rotation, and one logical instruction with three inputs.
    assert {limit["ceiling"]["name"]: limit["per_hash"] for limit in limits}["logic"] == 201
