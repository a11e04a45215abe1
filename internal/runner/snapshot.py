"""An inventory plugin that answers for one config with the inventory that tf-inventory has read already."""

from __future__ import annotations

import functools
import json
import os
import runpy
from pathlib import Path
from typing import Any

from ansible.cli import CLI
from ansible.plugins.inventory import BaseInventoryPlugin

HERE = Path(__file__).parent
StatePlugin: Any = runpy.run_path(str(HERE / "state.txt"))["InventoryModule"]

# Ansible refuses a limit that leaves only the implicit localhost, whose plays may be all that has changed.
CLI.get_host_list = staticmethod(functools.partial(CLI.get_host_list, pattern="all,localhost"))


class InventoryModule(StatePlugin):
    NAME = "tf_inventory_snapshot"

    def verify_file(self, path: str) -> bool:
        return bool(os.path.realpath(path) == os.path.realpath(json.loads(os.environ["_TF_INVENTORY_RUN"])["Inventory"]))

    def parse(self, inventory: Any, loader: Any, path: str, cache: bool = True) -> None:
        BaseInventoryPlugin.parse(self, inventory, loader, path, cache)
        self.load_text((HERE / "listing.json").read_text(encoding="utf-8"))
