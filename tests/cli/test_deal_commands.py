import json
import os
import pty
import subprocess
from contextlib import suppress

import pytest

from cellrace_engine import TranslationError, replay, translate
from loadtests.support.processes import CELLRACE
from tests.engine.vectors import cases

SOLUTION = cases("imports")[0]["text"]

# These tests do mean the command to read sys.argv.
pytestmark = pytest.mark.filterwarnings("ignore:Cyclopts application invoked without tokens")


def test_deal_prints_a_column_to_a_line_before_any_automove(cellrace):
    status, out, _ = cellrace("deal", 4)
    assert status == 0
    assert len(out.split()) == 52
    assert out.splitlines()[3] == "JS 8C 4D 8H 3H 2D AD"


def test_deal_prints_the_cells_of_seahaven(cellrace):
    dealt = next(case for case in cases("deals") if case["variant"] == "seahaven")
    cells, *columns = cellrace("deal", dealt["deal"], "--variant", "seahaven")[1].splitlines()
    assert cells == "Freecells: - {} {} -".format(*dealt["dealt"]["cells"][1:3])
    assert [column.split() for column in columns] == dealt["dealt"]["columns"]


def test_solve_gives_a_line_of_json_for_each_deal(cellrace):
    status, out, err = cellrace("solve", "1-2,617", 11982, "--first", "--budget", 60, "--json")
    *wins, loss = map(json.loads, out.splitlines())
    assert (status, err) == (0, "")
    assert [(win["deal"], win["verdict"]) for win in wins] == [(n, "winnable") for n in (1, 2, 617)]
    assert all(replay(win["deal"], "freecell", win["commands"]).status == "won" for win in wins)
    assert loss == {"deal": 11982, "verdict": "lost", "commands": None}


def test_solve_says_unknown_when_the_budget_is_too_small(cellrace):
    assert cellrace("solve", 11982, "--budget", 1e-6) == (0, "#11982 freecell unknown\n", "")


@pytest.mark.parametrize("form", [[], ["--json"]])
@pytest.mark.parametrize("variant", ["freecell", "seahaven"])
def test_what_solve_prints_can_be_replayed(cellrace, variant, form):
    _, out, _ = cellrace("solve", "1-4", "--first", "--budget", 60, "--variant", variant, *form)
    _, out, _ = cellrace("replay", 3, "-", "--variant", variant, "--json", stdin=out.encode())
    assert json.loads(out)["tally"]["status"] == "won"


def test_a_long_range_shows_its_progress_on_the_terminal_and_not_in_the_results():
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [*CELLRACE, "solve", "1-20", "--first", "--budget", "60", "--json"],
        stdout=subprocess.PIPE,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm"},
    ) as process:
        os.close(theirs)
        shown = b""
        # A terminal that has been closed raises an error instead of ending.
        with open(ours, "rb", buffering=0) as terminal, suppress(OSError):
            while chunk := terminal.read(4096):
                shown += chunk
        assert [json.loads(line)["deal"] for line in process.stdout] == list(range(1, 21))
    assert b"20/20" in shown


def test_solve_stops_quietly_when_its_reader_does():
    with subprocess.Popen(
        [*CELLRACE, "solve", "1-1000000", "--first"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert process.stdout.readline().startswith(b"#1 freecell ")
        process.stdout.close()
        assert process.stderr.read() == b""


def test_replay_gives_the_commands_and_the_tally(cellrace, tmp_path):
    file = tmp_path / "решение 4.txt"
    file.write_text(SOLUTION, "utf-16")
    status, out, _ = cellrace("replay", 4, file, "--json")
    answer = json.loads(out)
    moves = len(answer["commands"])
    assert status == 0
    assert answer["tally"] == {
        "status": "won",
        "home": 52,
        "moves": moves,
        "undos": 0,
        "hints": 0,
        "score": 520 + 700 - 2 * moves,
    }


def test_what_replay_prints_can_be_replayed(cellrace):
    first = cellrace("replay", 4, "-", stdin=SOLUTION.encode())
    assert "(won: home 52" in first[1]
    assert cellrace("replay", 4, "-", stdin=first[1].encode()) == first


def test_a_legal_text_that_stops_short_is_no_failure(cellrace):
    status, out, _ = cellrace("replay", 1, "-", "--json", stdin=b"6a 6b")
    assert (status, json.loads(out)["tally"]["status"]) == (0, "playing")


def test_a_move_that_cannot_be_played_is_named(cellrace):
    message = "cellrace: move 2, '2a', cannot be played: cell a holds 6S\n"
    assert cellrace("replay", 1, "-", stdin=b"1a 2a") == (1, "", message)


@pytest.mark.parametrize(("written", "deal"), [("#617", 617), ("№ 11 982", 11982), ("1,000", 1000)])
def test_every_command_reads_a_deals_number_alike(cellrace, written, deal):
    assert cellrace("deal", written) == cellrace("deal", deal)
    assert cellrace("solve", written, "--budget", 1e-6)[1].startswith(f"#{deal} ")
    assert cellrace("replay", written, "-", stdin=b"1a")[1].startswith(f"#{deal} ")


def test_the_ends_of_a_range_may_have_grouped_digits(cellrace):
    _, out, _ = cellrace("solve", "999-1,000", "--first", "--json")
    assert [json.loads(line)["deal"] for line in out.splitlines()] == [999, 1000]


def test_replay_plays_the_variant_that_the_heading_names_unless_told_another(cellrace):
    text = b"#1977 cellrace seahaven\n01\n"
    assert cellrace("replay", 1977, "-", stdin=text)[1].startswith(text.decode())
    status, _, err = cellrace("replay", 1977, "-", "--variant", "freecell", stdin=text)
    assert (status, err) == (1, "cellrace: the text is for 'seahaven', not 'freecell'\n")


def test_fc_solves_boards_may_make_its_output_longer_than_other_texts(cellrace):
    board = cellrace("deal", 617)[1].encode()
    printed = subprocess.run(["fc-solve", "-sam"], input=board, capture_output=True).stdout
    assert len(printed) > 64 * 1024
    assert "(won: home 52" in cellrace("replay", 617, "-", stdin=printed)[1]
    with pytest.raises(TranslationError, match="run fc-solve with -m -snx"):
        translate(printed, 617)


def test_an_endless_file_is_not_read_to_its_end(cellrace):
    assert cellrace("replay", 1, "/dev/zero") == (
        1,
        "",
        "cellrace: the text is longer than 64 KiB\n",
    )


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("deal 0", "1 to 1,000,000, not 0"),
        ("deal one", "one"),
        ("deal 1 --variant spider", "no variant 'spider'"),
        ("solve 11,982", "ambiguous: write 11982 for one deal, or 11 982 for two"),
        ("solve 1 --variant spider", "no variant 'spider'"),
        ("replay 1 - --variant spider", "no variant 'spider'"),
        ("solve", "name a deal"),
        ("solve 1 1000001", "not 1000001"),
        ("solve 9-3", "runs backwards"),
        ("solve 1x", "'1x' is neither a deal"),
        ("solve 1 --budget 0", "--budget"),
        ("solve 1 --budget nan", "--budget"),
        ("replay 1 no-such-file", "cannot read 'no-such-file': No such file"),
        ("replay 1 .", "Is a directory"),
    ],
)
def test_a_wrong_call_prints_one_line_with_the_cause_and_exits_2(cellrace, call, cause):
    status, out, err = cellrace(*call.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
