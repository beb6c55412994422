"""Experiments, tables and ciphers of one's own, from Python."""

import pickle

import numpy
import pytest
from harness import ROOT

import sluice

SOURCE = """#include <sluice.h>
    bool test(u64 i) { return i % 4 == 1; }
    u64 score(u64 i) { return i % 10; }
    void observe(u64 i) { tally(i % 4); }"""


def test_a_count_has_its_share():
    result = sluice.run(SOURCE, count=4000, count_hits=True)
    assert (result.hit_count, result.share.log2, result.histogram) == (1000, -2, None)
    assert result.share.low < result.share.value < result.share.high


def test_numpy_takes_a_histogram_without_a_copy():
    result = sluice.run(SOURCE, count=10, histogram=3)
    counts = numpy.asarray(result.histogram)
    assert (counts.dtype, counts.tolist(), result.outside) == (numpy.uint64, [3, 3, 2], 2)
    assert counts.ctypes.data == result.histogram.buffer_info()[0]
    assert pickle.loads(pickle.dumps(result)) == result


def test_many_hits_come_as_arrays_alone():
    result = sluice.run(SOURCE, count=10**6, all=True, with_score=True, arrays_only=True)
    assert result.hits == []
    assert numpy.array_equal(result.indices, numpy.arange(1, 10**6, 4))
    assert numpy.array_equal(result.scores, numpy.asarray(result.indices) % 10)


def test_arrays_keep_the_hits_below_a_crash():
    source = "#include <stdlib.h>\nbool test(u64 i) { if (i == 3) abort(); return 1; }"
    with pytest.raises(sluice.SearchError) as raised:
        sluice.run(source, all=True, count=9, arrays_only=True)
    assert list(raised.value.so_far.indices) == [0, 1, 2]


def test_shards_of_a_ranking_merge(tmp_path):
    paths = [tmp_path / "0.json", tmp_path / "1.json"]
    for number, path in enumerate(paths):
        sluice.run(SOURCE, count=40, top=3, shard=(number, 2), checkpoint=path)
    merged = sluice.merge(paths)
    assert [(hit.index, hit.score) for hit in merged.hits] == [(9, 9), (29, 9), (17, 7)]
    assert (list(merged.indices), list(merged.scores)) == ([9, 29, 17], [9, 9, 7])
    with pytest.warns(RuntimeWarning, match="the 20 indices from 0"):
        assert sluice.merge(paths[1:]).status == "stopped"


def test_a_table_is_any_buffer_or_a_file(tmp_path):
    source = "#include <sluice.h>\nbool test(u64 i) { return table_u32(i) == 600; }"
    words = numpy.arange(0, 1000, dtype=numpy.uint32)[::3]
    words.tofile(tmp_path / "words")
    for table in (words, words.tobytes(), tmp_path / "words", str(tmp_path / "words")):
        assert list(sluice.run(source, table=table, count=len(words)).indices) == [200]
    assert sluice.run(source, table=words.astype([("Odd!", "<u4")])).hits[0].index == 200
    for item in (">u4", object, [("word", ">u4")]):
        with pytest.raises(sluice.InputError, match="^table: .*not little-endian"):
            sluice.run(source, table=words.astype(item))


def test_a_cipher_is_a_file_or_its_text():
    path = ROOT / "examples" / "sbox_encrypt.c"
    search = {"key": "0000000000c0????", "plaintext": "0x0011223344556677"}
    search["ciphertext"] = "0x074b7a802f3f28b1"
    for cipher in ({"cipher_file": path}, {"cipher_source": path.read_text(), "name": str(path)}):
        assert sluice.keysearch(**cipher, **search).hits[0].key.hex() == "0000000000c0ffee"


def test_an_error_in_c_names_the_keyword_that_gave_it():
    with pytest.raises(sluice.InputError, match="^source: is the C itself"):
        sluice.run("mine.c")
    with pytest.raises(sluice.InputError, match="^cipher_source: "):
        sluice.keysearch(cipher_source="void encrypt(", key="??", plaintext=b"1", ciphertext=b"2")
