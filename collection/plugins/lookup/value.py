# A plugin of tf-inventory.
from __future__ import annotations

DOCUMENTATION = """
name: value
author: The tf-inventory authors
short_description: A value of Terraform or OpenTofu state
description:
  - Gives an output, or a resource or a part of one, with its type. Its text is never a template.
  - Naming a secret releases it. A reference to something larger leaves its secrets out.
  - Each call reads the state. For a value that is no secret, C(state_vars) in the config reads it once.
options:
  _terms:
    description: References as Terraform writes them, such as C(output.db_password) or C(aws_db_instance.main.address).
    required: true
  config:
    description: The config that names the state. By default it is the one config among Ansible's inventory sources.
    type: str
"""

EXAMPLES = """
- name: Write the database's password
  ansible.builtin.copy:
    content: "{{ lookup('tf_inventory.core.value', 'output.db_password') }}"
    dest: /etc/app/password
    mode: "0600"
  no_log: true
"""

RETURN = """
_list:
  description: The value of each reference.
  type: list
  elements: raw
"""

import json
import re
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.lookup import LookupBase

from ..inventory.state import as_text, run

PLUGIN_LINE = re.compile(rb"""^\{?\s*["']?plugin["']?\s*:\s*["']?(tf-inventory|tf_inventory\.core\.state)\b""", re.MULTILINE)


def is_config(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            head = file.read(1 << 20)
    except OSError:
        return False
    return b"\0" not in head and PLUGIN_LINE.search(head) is not None


def only_config(sources: list[str]) -> str:
    files = []
    for source in map(Path, sources):
        files += [path for path in source.rglob("*") if not path.name.startswith(".")] if source.is_dir() else [source]
    configs = sorted({str(path.absolute()) for path in files if path.is_file() and is_config(path)})
    if len(configs) != 1:
        raise AnsibleError(f"Ansible's inventory sources hold {len(configs)} configs of tf-inventory; name one with config=FILE")
    return configs[0]


def all_text(value: Any) -> Any:
    if isinstance(value, str):
        return as_text(value)
    if isinstance(value, list):
        return [all_text(item) for item in value]
    if isinstance(value, dict):
        return {as_text(key): all_text(item) for key, item in value.items()}
    return value


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: dict[str, Any] | None = None, **kwargs: Any) -> list[Any]:
        self.set_options(var_options=variables, direct=kwargs)
        config = self.get_option("config")
        if config is None:
            config = only_config((variables or {}).get("ansible_inventory_sources", []))
        elif not Path(config).is_file():
            config = self.find_file_in_search_path(variables, "files", config, ignore_missing=True) or config
        return [all_text(json.loads(run(["get", "--json", "--config", str(config), "--", str(term)]))) for term in terms]
