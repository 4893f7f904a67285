"""Builds the product from the checkout around this folder, and puts it into the wheel."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ProductHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if shutil.which("node") is None:
            raise SystemExit(
                "condorcet needs Node.js 20.15 or later. Get it from https://nodejs.org, "
                'or by "conda install -c conda-forge nodejs", and install again.'
            )
        self.product = tempfile.TemporaryDirectory()
        script = Path(self.root).parents[1] / "scripts" / "vendor.js"
        subprocess.run(["node", script, self.product.name], check=True)
        modules = Path(self.product.name, "node_modules")
        build_data["force_include"][str(modules)] = "condorcet/node_modules"
