"""The help, the version and the wrong calls of every command."""

import re
import tomllib

import pytest

from cellrace.admin import admin
from cellrace.main import COMMANDS
from cellrace.settings import minutes_of
from tests.hosting.tools import ROOT

ADMIN = [f"admin {action}" for action in admin if not action.startswith("-")]
EVERY = ["", *COMMANDS, *ADMIN]
NEED_A_STORE = ["serve", "gateway", "game", "daily", "status", "health", "backup", "restore"]


@pytest.fixture
def call(cellrace, monkeypatch, tmp_path):
    """Run the command in this process, in an empty folder that is the data folder too."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "400")
    monkeypatch.setenv("CELLRACE_DATA", str(tmp_path / "default"))
    monkeypatch.delenv("CELLRACE_REDIS", raising=False)
    return lambda line, *more: cellrace(*line.split(), *more)


@pytest.mark.parametrize("command", EVERY)
def test_the_version_is_the_project_s(call, command):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert call(command, "--version") == (0, project["version"] + "\n", "")


@pytest.mark.parametrize("command", EVERY)
def test_help_explains_each_entry_and_names_each_flag_s_variable(call, command):
    status, text, _ = call(command, "--help")
    assert status == 0
    assert text.startswith(f"Usage: cellrace {command}")
    entries = [line.strip("│* ") for line in text.splitlines() if line.startswith("│")]
    assert entries
    for entry in entries:
        assert re.search(r"[a-z]{2} .*\.", entry.partition("[env")[0]), entry
        if (flag := re.match(r"--([a-z-]+)", entry)) and flag[1] not in ("help", "version"):
            assert f"CELLRACE_{flag[1].upper().replace('-', '_')}]" in entry


def test_the_settings_page_lists_every_setting(call):
    helps = "".join(call(command, "--help")[1] for command in NEED_A_STORE)
    page = (ROOT / "docs" / "hosts/reference/settings.md").read_text()
    assert [flag for flag in re.findall(r"│[* ]+(--[a-z-]+)", helps) if flag not in page] == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("frobnicate", "frobnicate"),
        ("admin frobnicate", "frobnicate"),
        ("backup", "FILE"),
        ("backup file --frobnicate", "--frobnicate"),
        ("backup file", "there is no store in"),
        ("backup file --data . --redis unix:///none", "not both"),
        ("backup file --redis 127.0.0.1 --archive sqlite:////none", "must start with redis://"),
        ("backup none/file", "cannot write none/file: No such file"),
        ("backup .", "not a plain file"),
        ("restore none", "cannot read none: No such file"),
        ("restore .", "Is a directory"),
        ("status --data none", "there is no store in"),
        ("status --data ~nobody-at-all/data", "there is no store in"),
        ("game --redis unix:///none --heats noon", "such as 12:00,19:00"),
        ("game --redis unix:///none --heats 24:00", "such as 12:00,19:00"),
        ("game --redis unix:///none --heats none,12:00", "such as 12:00,19:00"),
        ("backup . --keep 0", "--keep"),
        ("backup none --keep 3", "No such file"),
        ("repair", "there is no store in"),
        ("health redis", "gateway"),
        ("health gateway --port 0", "--port"),
        ("admin rename player", "NAME"),
    ],
)
def test_a_wrong_call_gets_one_line_and_status_2_and_makes_no_file(call, line, cause, tmp_path):
    status, out, error = call(line)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert cause in error
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", ["status", "admin ban player"])
def test_a_flag_for_the_folder_beats_a_variable_for_redis(call, command, monkeypatch, tmp_path):
    assert str(tmp_path / "default") in call(f"{command} --archive sqlite:////none")[2]
    monkeypatch.setenv("CELLRACE_REDIS", "no URL")
    assert "must start with redis://" in call(f"{command} --archive sqlite:////none")[2]
    assert str(tmp_path / "given") in call(command, "--data", "given")[2]


@pytest.mark.parametrize(
    ("heats", "minutes"),
    [("12:00,19:00", (720, 1140)), (" 19:00, 9:05 ,19:00", (545, 1140)), ("None", ())],
)
def test_heats_are_read_as_people_write_them(heats, minutes):
    assert minutes_of(heats) == minutes
