"""Gather facts outside the limit, and tell tf-inventory which hosts ran each play to its end.

The selection is a --limit, which this plugin never changes. It gathers through a copy of the inventory, and with plays
that have no tasks. So whatever goes wrong here, no task of the user's reaches an unselected host.
"""

from __future__ import annotations

import copy
import json
import os
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.executor.playbook_executor import PlaybookExecutor
from ansible.executor.task_queue_manager import AnsibleEndPlay, TaskQueueManager
from ansible.playbook.play import Play
from ansible.plugins.callback import CallbackBase

DIRECTORY = Path(__file__).parent.parent

# Neither has a public hook. The first is called once for each play, and the second for each of its batches.
find_batches = PlaybookExecutor._get_serialized_batches
run_batch = TaskQueueManager.run


def report(event: str, values: Any) -> None:
    """Append a line at once, so that it is there however Ansible ends."""
    with (DIRECTORY / "events.json").open("a", encoding="utf-8") as events:
        events.write(json.dumps({"event": event, "values": [str(value) for value in values]}) + "\n")


def names(hosts: Any) -> list[str]:
    return [host.name for host in hosts]


def host_and_task(result: Any) -> tuple[str, Any]:
    # ansible-core 2.19 gave these attributes public names.
    host = getattr(result, "host", None) or result._host
    return host.name, getattr(result, "task", None) or result._task


class Gathering(Play):
    """A play without its tasks. It is a class, as Ansible copies a play before it runs it."""

    def compile(self) -> list[Any]:
        return []


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "tf_inventory_run"
    CALLBACK_NEEDS_ENABLED = False

    def __init__(self) -> None:
        super().__init__()
        self.job = json.loads((DIRECTORY / "job.json").read_text(encoding="utf-8"))
        self.unchanged = set(self.job["unchanged"] or ())
        self.has_started = False
        self.gathered: set[tuple[str, str]] = set()  # a host, and how
        self.failed_gathering: set[str] = set()
        self.batch_to_extend: list[Any] | None = None
        self.has_fatal_error = False
        # Ansible only warns if a callback raises. In these two, an error stops it.
        PlaybookExecutor._get_serialized_batches = lambda executor, play: self.start_play(executor, play)
        TaskQueueManager.run = lambda queue, play: self.run_batch(queue, play)

    def v2_playbook_on_start(self, playbook: Any) -> None:
        patterns = [play.hosts for play in playbook.get_plays()]
        report("playbook", [",".join(map(str, hosts)) if isinstance(hosts, list) else hosts for hosts in patterns])

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        _, task = host_and_task(result)
        self.has_fatal_error |= bool(task.any_errors_fatal) and not ignore_errors

    def v2_runner_on_unreachable(self, result: Any) -> None:
        host, task = host_and_task(result)
        self.has_fatal_error |= bool(task.any_errors_fatal)
        report("failed", [host])  # the statistics leave out one that is ignored
        message = str((getattr(result, "result", None) or result._result).get("msg"))
        if "Host key verification failed" in message:
            report("host key", [host])

    def start_run(self, executor: Any) -> None:
        self.has_started = True
        variables = executor._variable_manager
        for host in self.job["forget_facts"] or ():
            variables.clear_facts(host)
        if self.job["is_limited"]:  # a play that looks at the limit gets one that it can read
            variables._options_vars["ansible_limit"] = ",".join(names(executor._inventory.get_hosts("all"))) or "localhost"

    def start_play(self, executor: Any, play: Any) -> Any:
        if not self.has_started:
            self.start_run(executor)
        batches = find_batches(executor, play)
        selected = {host.name for batch in batches for host in batch}
        report("play", selected)
        others = [host for host in executor._inventory.get_hosts(play.hosts, ignore_limits=True) if host.name not in selected]
        self.gather(executor._tqm, play, others)
        has_unchanged = not self.unchanged.isdisjoint(names(others))
        self.batch_to_extend = batches[0] if batches and has_unchanged and not play.serial else None
        return batches

    def run_batch(self, queue: Any, play: Any) -> Any:
        hosts = names(queue.get_inventory().get_hosts(play.hosts))
        self.has_fatal_error = False
        try:
            code = run_batch(queue, play)
        except AnsibleEndPlay as end:
            self.end_batch(queue, hosts, end.result)
            raise
        self.end_batch(queue, hosts, code)
        if self.batch_to_extend and not self.has_fatal_error:
            # Ansible stops if as many hosts failed as the batch has. A full run would go on, for the unchanged hosts.
            self.batch_to_extend.append(self.batch_to_extend[0])
        return code

    def end_batch(self, queue: Any, hosts: list[str], code: Any) -> None:
        # The statistics remember an error after clear_host_errors.
        failures = (queue._failed_hosts, queue._unreachable_hosts, queue._stats.failures, queue._stats.dark)
        report("failed", [host for host in hosts if any(failure.get(host) for failure in failures)])
        if code in (queue.RUN_OK, queue.RUN_FAILED_HOSTS, queue.RUN_UNREACHABLE_HOSTS) and not queue._terminated:
            report("batch", hosts)

    def gather(self, queue: Any, play: Any, others: list[Any]) -> None:
        """Gather the facts that a play would have given the hosts that are read, had they been selected."""
        path, _, line = play.get_path().rpartition(":")
        has_task = f"{os.path.realpath(path)}:{line}" in (self.job["plays_with_setup"] or ())
        has_keyword = play.gather_facts if play.gather_facts is not None else constants.DEFAULT_GATHERING != "explicit"
        if not (has_task or has_keyword) or not self.job["gather"]:
            return
        inventory = copy.copy(queue.get_inventory())
        inventory.clear_caches()
        inventory.subset(None)
        wanted = set(self.job["gather"])
        for pattern in wanted - set(inventory.hosts):
            wanted.update(names(inventory.get_hosts(pattern)))
        subset = None if has_task else play.gather_subset
        how = repr((subset, play.fact_path, play.become, play.become_user, play.remote_user))
        hosts = [host for host in others if host.name in wanted and (host.name, how) not in self.gathered]
        hosts = [host for host in hosts if host.name not in self.failed_gathering]
        if not hosts:
            return
        if self.job["no_facts"]:
            report("ungathered", names(hosts))
            return
        self.gathered.update((host.name, how) for host in hosts)
        inventory.restrict_to_hosts(hosts)

        gathering = play.copy()
        gathering.__class__ = Gathering
        gathering.name = f"Facts of the unselected hosts of {play.get_name()}"
        gathering.gather_facts = True
        gathering.gather_subset = subset
        gathering.any_errors_fatal = False
        gathering.max_fail_percentage = None
        gathering.ignore_unreachable = False
        gathering.ignore_errors = False
        gathering.validate_argspec = None

        # With failures of its own, a host that is down stops no play.
        apart = copy.copy(queue)
        apart._inventory = inventory
        apart._failed_hosts, apart._unreachable_hosts = {}, {}
        apart._start_at_done = True
        run_batch(apart, gathering)
        failed = {*apart._failed_hosts, *apart._unreachable_hosts}
        self.failed_gathering |= failed
        report("gathering failed", failed)
