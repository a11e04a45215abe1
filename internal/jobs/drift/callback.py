"""Print one line of JSON for each task that changes, fails or cannot reach a host.

Results hold values from the hosts, so only names are printed.
"""

from __future__ import annotations

import json
import sys
from typing import Any

from ansible.plugins.callback import CallbackBase


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "tf_inventory_drift"

    def report(self, event: str, result: Any) -> None:
        # ansible-core 2.19 gave these attributes public names.
        host = getattr(result, "host", None) or result._host
        task = getattr(result, "task", None) or result._task
        line = json.dumps({"event": event, "host": host.get_name(), "task": task.get_name()})
        sys.stdout.write(line + "\n")
        sys.stdout.flush()

    def v2_runner_on_ok(self, result: Any) -> None:
        if result.is_changed():
            self.report("changed", result)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        if not ignore_errors:
            self.report("failed", result)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self.report("unreachable", result)
