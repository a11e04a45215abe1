"""Hold back the first command for a new machine until Ansible can log in, and its first boot has finished.

The wait uses the connection of the task that needs it, so every setting applies, and a host that never gets
ready is unreachable in that task. It runs in Ansible's workers, which share what they know through files.
"""

from __future__ import annotations

import json
import os
import re
import time
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ansible.errors import AnsibleAuthenticationFailure, AnsibleConnectionFailure
from ansible.plugins.action import ActionBase
from ansible.plugins.callback import CallbackBase
from ansible.utils.display import Display

DIRECTORY = Path(__file__).parent.parent
WAITING = DIRECTORY / "waiting"  # a file for each host, with the reason. tf-inventory shows them.
WAITED = DIRECTORY / "waited"

execute = ActionBase._low_level_execute_command

# Before cloud-init 22.2, the command fails without root if a config is private. Its files show the same, and
# they tell an error in the middle of the boot from one at its end. Its exit code means different things by release.
PROBE = """command -v cloud-init >/dev/null 2>&1 || exit 0
limit=; timeout 1 true >/dev/null 2>&1 && limit="timeout {seconds}"
$limit cloud-init status 2>/dev/null; [ $? = 124 ] && echo status: running
cd /run/cloud-init 2>/dev/null || exit 0
[ -e result.json ] || [ -h result.json ] || ! [ -e status.json -o -e enabled ] || echo boot: unfinished"""

# An image may have cloud-init and never start it.
SECONDS_TO_START = 15
# By default sshd counts 5 seconds against a client for each failed login, and refuses it above 15.
SECONDS_AFTER_REJECTION = 6

REJECTED = re.compile(r"Permission denied|Too many authentication failures|Authentication failed|Failed to authenticate")
INCURABLE = {
    r"Host key verification failed|host key mismatch": "",  # tf-inventory has the hint, for any host
    r"Bad configuration option|Bad owner or permissions|^command-line": "correct the SSH options",
    r"no matching (host key type|key exchange method|cipher|MAC)": "allow one of the algorithms that it offers",
}
BAD_KEY_FILE = re.compile(r"no such identity|Identity file .* not accessible|bad permissions|Load key .*: (invalid|error)")
# Behind a bastion, these follow the line that has the cause.
NOISE = re.compile(r"debug\d|Warning:|Connection closed by UNKNOWN|kex_exchange_id|stdio forwarding")


class NotReady(Exception):
    def __init__(self, reason: str, pause: float) -> None:
        super().__init__(reason)
        self.pause = pause


def has_shell(connection: Any) -> bool:
    """Leave out the controller, WinRM and network devices."""
    transport = str(connection.transport).rsplit(".", 1)[-1]
    return transport not in ("local", "winrm", "psrp") and not getattr(connection, "force_persistence", False)


def has_password(action: Any) -> bool:
    connection = action._connection
    return bool(action._play_context.password or (connection.has_option("password") and connection.get_option("password")))


def last_line(message: str) -> str:
    """Return what ssh says of the failure."""
    lines = [line.strip() for line in message.replace("Failed to connect to the host via ssh:", "").splitlines()]
    lines = [line for line in lines if line and not NOISE.match(line)]
    return lines[-1] if lines else "the connection was closed"


def log_in(action: Any, command: str) -> str:
    """Return what a command prints. Raise NotReady for a failure that time may cure."""
    try:
        return str(execute(action, command, sudoable=False)["stdout"])
    except AnsibleAuthenticationFailure:
        raise
    except AnsibleConnectionFailure as failure:
        message = str(failure)
        for pattern, remedy in INCURABLE.items():
            if re.search(pattern, message, re.MULTILINE):
                raise AnsibleConnectionFailure(f"{message}\nhint: {remedy}" if remedy else message) from None
        if not REJECTED.search(message):
            raise NotReady(last_line(message), 2) from None
        if BAD_KEY_FILE.search(message):
            raise AnsibleConnectionFailure(f"{message}\nhint: correct the path or the mode of the key file") from None
        if has_password(action) or action._task.ignore_unreachable:  # such a task tries whether a user can log in
            raise
        raise NotReady(last_line(message), min(SECONDS_AFTER_REJECTION * max(1, len(list(WAITING.iterdir()))), 30)) from None


def clear_status_before_output() -> None:
    """Keep the rest of tf-inventory's status line from showing behind a shorter line of Ansible's."""
    display = Display().display
    main_process = os.getpid()

    def display_on_clear_line(*args: Any, **kwargs: Any) -> Any:
        if os.getpid() == main_process and (any(WAITING.iterdir()) or time.time() - WAITING.stat().st_mtime < 1):
            os.write(2, b"\r\033[K")
        return display(*args, **kwargs)

    Display().display = display_on_clear_line


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "tf_inventory_wait"
    CALLBACK_NEEDS_ENABLED = False

    def __init__(self) -> None:
        super().__init__()
        job = json.loads((DIRECTORY / "job.json").read_text(encoding="utf-8"))
        self.hosts = set(job["wait"] or ())
        self.waits_for_all = job["wait_for_all"]
        self.timeout = job["timeout"]
        self.host = ""
        self.deadline = 0.0
        self.task = None
        self.failures: dict[str, AnsibleConnectionFailure] = {}  # of this worker, and so of one task
        WAITING.mkdir(exist_ok=True)
        WAITED.mkdir(exist_ok=True)

        def execute_when_ready(action: Any, *args: Any, **kwargs: Any) -> Any:
            self.wait(action)
            return execute(action, *args, **kwargs)

        ActionBase._low_level_execute_command = execute_when_ready
        if os.isatty(2):
            clear_status_before_output()

    def v2_runner_on_start(self, host: Any, task: Any) -> None:
        """Note what the next worker inherits. The hosts of a task share one deadline, however few forks there are."""
        self.host = host.name
        if task._uuid != self.task:
            self.task = task._uuid
            self.deadline = time.monotonic() + self.timeout

    def wait(self, action: Any) -> None:
        host = str(action._task.delegate_to or self.host)
        name = quote(host, safe="")[:200]
        if host in self.failures and not action._task.action.endswith("wait_for_connection"):
            raise self.failures[host]  # the search for Python catches it, and the task would go on
        if not (self.waits_for_all or host in self.hosts) or (WAITED / name).exists() or not has_shell(action._connection):
            return
        hides_errors = action._play_context.no_log
        action._play_context.no_log = False  # the probe has no secret, and its errors decide what to do
        try:
            self.retry(action, host, name)
        except AnsibleConnectionFailure as failure:
            self.failures[host] = failure
            raise
        finally:
            action._play_context.no_log = hides_errors
            (WAITING / name).unlink(missing_ok=True)

    def retry(self, action: Any, host: str, name: str) -> None:
        logged_in: float | None = None
        while True:
            try:
                seconds = max(5, int(self.deadline - time.monotonic()))
                is_windows = getattr(action._connection._shell, "_IS_WINDOWS", False)
                answer = log_in(action, "exit 0" if is_windows else PROBE.format(seconds=seconds))
                logged_in = logged_in or time.monotonic()
                self.check_boot(host, answer, may_start=time.monotonic() < min(logged_in + SECONDS_TO_START, self.deadline))
            except NotReady as reason:
                left = self.deadline - time.monotonic()
                if left <= 0:
                    (WAITED / name).touch()
                    raise AnsibleConnectionFailure(f"{host} was not ready within {self.timeout:g}s: {reason}") from None
                (WAITING / name).write_text(f"{host}: {reason}", encoding="utf-8")
                time.sleep(min(reason.pause, left))
            else:
                (WAITED / name).touch()
                return

    def check_boot(self, host: str, answer: str, may_start: bool) -> None:
        status = "".join(re.findall(r"^\.*status: (.*?)\s*$", answer, re.MULTILINE)[-1:])
        if status.endswith(("done", "disabled")):
            return
        if status.endswith("running") or "boot: unfinished" in answer:
            raise NotReady("cloud-init is running", 2)
        if status.startswith("not ") and may_start:
            raise NotReady("cloud-init has not started", 2)
        if status.startswith("error"):
            Display().warning(f"cloud-init failed on {host}. Run cloud-init status --long there to see why")
