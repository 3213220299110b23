"""A quick look at what is built. scripts/check-installs installs each form, and plays on it."""

import os
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest

from tests.hosting.tools import ROOT

BUILD = [sys.executable, "-m", "build", "--no-isolation"]
PAGES = "clients/web/cellrace_web/static"


@pytest.fixture
def source(tmp_path):
    """What Docker is sent."""
    source = tmp_path / "source"
    source.mkdir()
    unsent = shutil.ignore_patterns("__pycache__", ".*_cache", "node_modules", "static")
    for line in (ROOT / ".dockerignore").read_text().splitlines():
        if line.startswith("!") and (path := ROOT / line[1:]).is_dir():
            shutil.copytree(path, source / line[1:], ignore=unsent)
        elif line.startswith("!"):
            shutil.copy(path, source)
    return source


def build_without_node(source, tmp_path):
    return subprocess.run(
        [*BUILD, "--wheel", "--outdir", tmp_path, source],
        env=os.environ | {"PATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )


def assert_has_every_file(folder):
    with zipfile.ZipFile(*folder.glob("*.whl")) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = [
        ROOT / path for path in project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    ]
    assert packed == {
        file.relative_to(package.parent).as_posix()
        for package in packages
        for file in package.rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    assert {"cellrace_store/redis/lua/commit.lua", "cellrace_web/static/index.en.html"} <= packed


def test_an_sdist_holds_the_bundled_pages_and_makes_a_whole_wheel_without_node(source, tmp_path):
    shutil.copy(ROOT / ".gitignore", source)
    packages = "clients/web/node_modules"
    shutil.copytree(ROOT / packages, source / packages, symlinks=True, ignore=unneeded_packages)
    (source / packages / ".package-lock.json").touch()
    subprocess.run([*BUILD, "--sdist", "--outdir", tmp_path, source], check=True)
    shutil.unpack_archive(*tmp_path.glob("*.tar.gz"), tmp_path / "unpacked", filter="data")
    [unpacked] = (tmp_path / "unpacked").iterdir()
    assert not (unpacked / packages).exists()
    build_without_node(unpacked, tmp_path).check_returncode()
    assert_has_every_file(tmp_path)


def unneeded_packages(folder, names):
    needed = {"esbuild", "@esbuild", "preact", "@preact"}
    return set(names) - needed if folder == str(ROOT / "clients/web/node_modules") else ()


def test_the_images_stage_makes_a_whole_wheel_from_the_bundle_without_node(source, tmp_path):
    shutil.copytree(ROOT / PAGES, source / PAGES)
    shutil.rmtree(source / "clients/web/src")
    build_without_node(source, tmp_path).check_returncode()
    assert_has_every_file(tmp_path)


def test_a_build_from_source_without_node_says_what_to_install(source, tmp_path):
    build = build_without_node(source, tmp_path)
    said = build.stdout + build.stderr
    assert build.returncode != 0
    assert "cellrace: to build from source, install Node.js 18 or later, with npm" in said
    assert "Traceback" not in said
