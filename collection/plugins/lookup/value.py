# A plugin of tf-inventory.
from __future__ import annotations

DOCUMENTATION = """
name: value
author: The tf-inventory authors
short_description: A value of Terraform or OpenTofu state
description:
  - Returns an output, or a resource or a part of one, with its type. Its text is never a template.
  - A reference that names a secret returns it. A reference to a larger value omits the secrets in it.
  - A remote state is downloaded once in a run, and kept in memory. A local one is read for each call.
options:
  _terms:
    description: References as Terraform writes them, such as C(output.db_password) or C(aws_db_instance.main.address).
    required: true
  config:
    description: The config that names the state. By default it is the one config among Ansible's inventory sources.
    type: str
  refresh:
    description: Download the state again, as after a task that applies.
    type: bool
    default: false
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
import multiprocessing
import os
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.plugins.lookup import LookupBase

from ..inventory.state import as_text, register_secrets, run

try:  # Before ansible-core 2.19, only this type keeps the text "True" or "[1]" from being evaluated.
    from ansible.utils.native_jinja import NativeJinjaText
except ImportError:
    NativeJinjaText = str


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
        config = self.get_option("config") or ""
        if config and not Path(config).is_file():
            config = self.find_file_in_search_path(variables, "files", config, ignore_missing=True) or config
        ansible = multiprocessing.parent_process()
        request = {
            "references": [str(term) for term in terms],
            "refresh": self.get_option("refresh"),
            "config": str(config),
            "sources": [str(source) for source in (variables or {}).get("ansible_inventory_sources", [])],
            "directory": constants.DEFAULT_LOCAL_TMP,
            "ansible": ansible.pid if ansible else os.getpid(),
        }
        answer = json.loads(run(["__lookup", json.dumps(request)]))
        register_secrets(answer["secrets"])
        return [as_text(NativeJinjaText(value)) if isinstance(value, str) else all_text(value) for value in answer["values"]]
