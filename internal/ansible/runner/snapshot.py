"""An inventory plugin that answers for one config with the inventory that tf-inventory has read already."""

from __future__ import annotations

import json
import os
import runpy
from pathlib import Path
from typing import Any

from ansible.plugins.inventory import BaseInventoryPlugin

HERE = Path(__file__).parent
StatePlugin: Any = runpy.run_path(str(HERE / "state.txt"))["InventoryModule"]


class InventoryModule(StatePlugin):
    NAME = "tf_inventory_snapshot"

    def verify_file(self, path: str) -> bool:
        return bool(os.path.abspath(path) == json.loads(os.environ["_TF_INVENTORY_RUN"])["Inventory"])

    def parse(self, inventory: Any, loader: Any, path: str, cache: bool = True) -> None:
        BaseInventoryPlugin.parse(self, inventory, loader, path, cache)
        self.load_text((HERE / "listing.json").read_text(encoding="utf-8"))
