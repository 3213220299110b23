import pytest

from tests.hosting.tools import ROOT, cellrace, output_of, refusal_of


@pytest.fixture
def log(tmp_path):
    """The append-only file of a store in `tmp_path`."""
    output_of("restore", ROOT / "tests" / "fixtures" / "store-1.backup", data=tmp_path)
    (file,) = tmp_path.glob("appendonlydir/*.incr.aof")
    return file


@pytest.mark.parametrize(
    "unfinished", [b"", b"*3\r\n$3\r\nSET\r\n$4\r\ncr", b"*1\r\n$5\r\nMULTI\r\n"]
)
def test_a_tail_of_zeros_is_cut_and_a_copy_is_kept(log, unfinished, tmp_path):
    whole = log.read_bytes()
    damaged = whole + unfinished + bytes(1_500_000)
    log.write_bytes(damaged)
    assert f"cellrace repair --data {tmp_path}" in refusal_of("status", data=tmp_path)
    assert "Cut 1,500,000 zero bytes" in output_of("repair", data=tmp_path)
    assert log.read_bytes() == whole
    assert [copy.read_bytes() for copy in tmp_path.glob(f"before-repair-*/{log.name}")] == [damaged]
    assert "nothing was changed" in output_of("repair", data=tmp_path)


def test_damage_that_acknowledged_moves_follow_is_left_alone(log, tmp_path):
    damaged = log.read_bytes().replace(b"\r\n*", b"\r\n" + bytes(4096) + b"*", 1)
    log.write_bytes(damaged)
    done = cellrace("repair", data=tmp_path)
    assert (done.returncode, "Redis did not start" in done.stderr) == (2, True)
    assert log.read_bytes() == damaged


def test_a_running_server_is_not_repaired(server):
    assert "in use" in refusal_of("repair", data=server.data)
