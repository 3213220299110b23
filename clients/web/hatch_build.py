"""The hatch build hook that bundles the pages, so that a wheel or an sdist needs no Node."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

WEB = Path(__file__).parent
EXIT_IF_OLD = "process.exit(parseInt(process.versions.node) < 18 ? 1 : 0)"


class BundlePages(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An sdist has the bundle, and so has the image's build, which is not sent the sources.
        is_sdist = Path(self.root, "PKG-INFO").exists()
        if (is_sdist or not (WEB / "src").exists()) and (WEB / "cellrace_web/static").exists():
            return
        node, npm = shutil.which("node"), shutil.which("npm")
        if not node or not npm or subprocess.run([node, "-e", EXIT_IF_OLD]).returncode:
            sys.exit("cellrace: to build from source, install Node.js 18 or later, with npm")
        installed = WEB / "node_modules/.package-lock.json"
        wanted = WEB / "package-lock.json"
        if not installed.exists() or installed.stat().st_mtime < wanted.stat().st_mtime:
            subprocess.run([npm, "ci", "--omit=dev", "--silent"], cwd=WEB, check=True)
        subprocess.run([node, "build.js"], cwd=WEB, check=True)
