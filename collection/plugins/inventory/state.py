# A plugin of tf-inventory. It imports nothing of its collection, as it also serves alone under the short name.
from __future__ import annotations

DOCUMENTATION = """
name: state
author: The tf-inventory authors
short_description: Hosts from Terraform or OpenTofu state
description:
  - Runs the C(tf-inventory) binary on a config named C(*.yml) or C(*.yaml), and loads the inventory that it prints.
  - The config accepts every key of tf-inventory. C(tf-inventory --help) lists them.
  - Text from the state stays text, and the config's own templates stay templates.
notes:
  - There is no cache. It would skip the state's lock, serve one workspace's hosts for another's, and store secrets.
    Ansible's C(cache) keys are accepted and ignored.
  - Any error stops Ansible with exit code 1, regardless of its config.
requirements:
  - The tf-inventory binary, from the same wheel or on C(PATH)
options:
  plugin:
    description: Marks the file as a config. The short name works after C(tf-inventory install-plugin).
    type: str
    required: true
    choices: [tf_inventory.core.state, tf-inventory]
  sources:
    description: Terraform directories, state files, globs, URLs or backends. Paths start at the config's directory.
    type: list
    elements: raw
"""

EXAMPLES = """
plugin: tf_inventory.core.state
sources: [../terraform]
vars: {ansible_user: ubuntu}
members: {webservers: ["web-*"]}
"""

import gc
import json
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Callable

from ansible.errors import AnsibleError
from ansible.plugins.inventory import BaseInventoryPlugin
from ansible.utils.display import Display

try:  # From ansible-core 2.19, a string is text unless it is marked. Before, it is a template unless it is marked.
    from ansible.template import trust_as_template as as_template

    as_text: Callable[[str], Any] = str
except ImportError:
    from ansible.utils.unsafe_proxy import wrap_var

    as_template = str
    as_text = wrap_var

try:  # From ansible-core 2.22, Ansible masks these in its output.
    from ansible.module_utils.secrets import register_secrets
except ImportError:

    def register_secrets(secrets: Iterable[str]) -> None:
        """Do nothing."""


PROGRAM = "tf-inventory"
PROTOCOL = 2
UNSAFE = "__ansible_unsafe"


def wheel_binary() -> str | None:
    """Return the binary that pip installed with this file, which need not be on PATH."""
    for folder in Path(__file__).parents:
        if folder.name != "ansible_collections":
            continue
        for record in folder.parent.glob("tf_inventory-*.dist-info/RECORD"):
            for line in record.read_text(encoding="utf-8").splitlines():
                path = folder.parent / line.split(",")[0]
                if path.name == PROGRAM and path.is_file():
                    return str(path)
    return None


def run(arguments: list[str]) -> str:
    """Return what the binary prints. Its warnings become Ansible's, and its failure an AnsibleError."""
    binary = wheel_binary() or shutil.which(PROGRAM)
    if binary is None:
        raise AnsibleError(f"{PROGRAM} is not on PATH\n  hint: install it, or install its wheel into Ansible's environment")
    command = [binary, f"--plugin-protocol={PROTOCOL}", *arguments]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace", check=False)
    except OSError as error:
        raise AnsibleError(f"cannot run {binary}: {error.strerror}") from None
    if "unknown flag: --plugin-protocol" in done.stderr:
        raise AnsibleError(f"{binary} is too old for the collection tf_inventory.core\n  hint: upgrade it")
    if done.returncode != 0:
        raise AnsibleError(done.stderr.strip() or f"{binary} ended with status {done.returncode}")
    for line in done.stderr.splitlines():
        Display().warning(line.replace(f"{PROGRAM}: warning:", f"{PROGRAM}:", 1))
    return done.stdout


def marker() -> Callable[[list[tuple[str, Any]]], Any]:
    """Return a JSON hook that marks strings as Ansible does a script's. The binary wraps the text that looks like a template."""
    known: dict[str, Any] = {}

    def marked(value: Any) -> Any:
        if type(value) is str:
            if value not in known:
                known[value] = as_template(value)
            return known[value]
        if type(value) is list:
            return [marked(item) for item in value]
        return value.text if type(value) is Unsafe else value

    def hook(pairs: list[tuple[str, Any]]) -> Any:
        if len(pairs) == 1 and pairs[0][0] == UNSAFE:
            return Unsafe(pairs[0][1])
        return {key: marked(value) for key, value in pairs}

    return hook


class Unsafe:
    """Text on its way past the hook of the object that holds it."""

    def __init__(self, text: str) -> None:
        self.text = as_text(text)


class InventoryModule(BaseInventoryPlugin):
    NAME = "tf_inventory.core.state"

    def verify_file(self, path: str) -> bool:
        return path.endswith((".yml", ".yaml")) and bool(super().verify_file(path))

    def parse(self, inventory: Any, loader: Any, path: str, cache: bool = True) -> None:
        super().parse(inventory, loader, path, cache)
        try:
            text = run(["--config", path, "--list"])
        except AnsibleError as error:
            # After any Exception, Ansible would only warn, play on no hosts and exit 0.
            Display().display(error.message, color="red", stderr=True)
            raise SystemExit(1) from None
        self.load_text(text)

    def load_text(self, text: str) -> None:
        secrets, listing = text.split("\n", 1)
        register_secrets(json.loads(secrets))
        # All that is made here stays, so collecting would only walk it again and again.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            self.load(json.loads(listing, object_pairs_hook=marker()))
        finally:
            if was_collecting:
                gc.enable()

    def load(self, listing: dict[str, Any]) -> None:
        # Hosts and groups take variables themselves: through the inventory, each value would be walked and copied.
        inventory = self.inventory
        hostvars = listing.pop("_meta")["hostvars"]
        hosts = {}
        for name in listing["all"].get("hosts", ()):
            host = hosts[name] = inventory.get_host(inventory.add_host(name))
            for key, value in hostvars.get(name, {}).items():
                host.set_variable(key, value)
        links = []
        for name, content in listing.items():
            group = inventory.groups[inventory.add_group(name)]
            for member in content.get("hosts", ()):
                group.add_host(hosts[member])
            for key, value in content.get("vars", {}).items():
                group.set_variable(key, value)
            links += [(group.name, inventory.add_group(child)) for child in content.get("children", ())]
        for parent, child in links:  # last, as a host that joins a group walks all its ancestors
            inventory.add_child(parent, child)
