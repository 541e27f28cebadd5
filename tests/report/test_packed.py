import gzip

from hardset.results import BLOCK_BYTES, Packed


def test_many_lines_are_packed_whole_into_blocks_that_join_to_one_file():
    lines = [b"%0999d\n" % number for number in range(5 * BLOCK_BYTES // 2000)]
    packed = Packed.of(lines)
    assert [block.lines for block in packed.blocks] == [len(lines) * fifths // 5 for fifths in (2, 2, 1)]
    assert (list(packed), len(packed)) == (lines, len(lines))
    assert gzip.decompress(b"".join(block.gzip for block in packed.blocks)) == b"".join(lines)
