"""Print one line of JSON for each task that changes, fails or cannot reach a host.

Results hold values from the hosts, so only names are printed.
"""

from __future__ import annotations

import json
import sys
from typing import Any

from ansible.plugins.callback import CallbackBase


def written_name(task: Any) -> str:
    """Return a task's name as its file has it. Ansible fills the templates in task.name, secrets and all."""
    source = getattr(task, "_ds", None)
    name = source.get("name") if isinstance(source, dict) else None
    if not name:
        name = "Gathering Facts" if task.action == "gather_facts" else task.action
    role = getattr(task, "_role", None)
    return f"{role.get_name()} : {name}" if role else str(name)


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "tf_inventory_drift"

    def report(self, event: str, result: Any) -> None:
        # ansible-core 2.19 gave these attributes public names.
        host = getattr(result, "host", None) or result._host
        task = getattr(result, "task", None) or result._task
        line = json.dumps({"event": event, "host": host.get_name(), "task": written_name(task)})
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
