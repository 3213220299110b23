"""A quick look at the wheel. scripts/check-installs installs it and plays."""

import shutil
import subprocess
import sys
import tomllib
import zipfile

from tests.hosting.tools import ROOT


def test_a_wheel_built_from_what_docker_is_sent_has_every_file_of_every_package(tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    for line in (ROOT / ".dockerignore").read_text().splitlines():
        if line.startswith("!") and (path := ROOT / line[1:]).is_dir():
            shutil.copytree(path, source / line[1:], ignore=shutil.ignore_patterns("__pycache__"))
        elif line.startswith("!"):
            shutil.copy(path, source)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run([*build, source], check=True)
    with zipfile.ZipFile(*tmp_path.glob("*.whl")) as wheel:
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
    assert {"cellrace_store/redis/lua/commit.lua", "cellrace_web/static/index.html"} <= packed
