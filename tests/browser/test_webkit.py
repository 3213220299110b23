"""Safari's engine, as WebKitGTK has it. It has no headless mode, so it draws on an Xvfb."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver

from tests.browser.other_browsers import play_a_game, play_a_race

# Selenium's WebKitGTK driver calls a deprecated form of its own API.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")


@pytest.fixture(scope="module")
def display():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as xvfb:
        try:
            yield f":{int(xvfb.stdout.readline())}"
        finally:
            xvfb.terminate()


@pytest.fixture(scope="module")
def webkit(display, tmp_path_factory):
    program = shutil.which("WebKitWebDriver")
    assert program, "this test needs the package webkit2gtk-driver"
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    variables = {
        "DISPLAY": display,
        "HOME": str(tmp_path_factory.mktemp("webkit")),
        "LANG": "C.UTF-8",
        # With no graphics card, compositing takes most of the test's time.
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    }
    service = webdriver.WebKitGTKService(program, env=os.environ | variables)
    with webdriver.WebKitGTK(options=options, service=service) as driver:
        yield driver


def test_a_game_is_won_in_webkit(webkit, server):
    play_a_game(webkit, server)


async def test_a_race_is_won_in_webkit(webkit, server):
    await play_a_race(webkit, server)
