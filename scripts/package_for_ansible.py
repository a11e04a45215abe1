#!/usr/bin/env python3
"""Add the collection's archive, and a wheel for each binary, to what goreleaser left in dist/."""

from __future__ import annotations

import base64
import hashlib
import json
import re
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "dist"

# The binary is static, so one Linux wheel serves both C libraries.
PLATFORMS = {
    ("linux", "amd64"): ["manylinux2014_x86_64", "musllinux_1_1_x86_64"],
    ("linux", "arm64"): ["manylinux2014_aarch64", "musllinux_1_1_aarch64"],
    ("darwin", "amd64"): ["macosx_12_0_x86_64"],
    ("darwin", "arm64"): ["macosx_12_0_arm64"],
    ("windows", "amd64"): ["win_amd64"],
    ("windows", "arm64"): ["win_arm64"],
}


def copy_collection(version: str, target: Path) -> None:
    shutil.copytree(ROOT / "collection", target, ignore=shutil.ignore_patterns("*.go", "__pycache__"))
    shutil.copy(ROOT / "LICENSE", target)
    galaxy = target / "galaxy.yml"
    galaxy.write_text(re.sub(r"(?m)^version: .*", f"version: {version}", galaxy.read_text()))


def python_version(version: str) -> str:
    """Turn 1.2.3-dev.abc into 1.2.3.dev0+dev.abc, which sorts before 1.2.3 as well."""
    release, _, suffix = version.partition("-")
    return f"{release}.dev0+{re.sub(r'[^0-9A-Za-z]+', '.', suffix)}" if suffix else release


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(version: str, binary: Path, platforms: list[str], collection: Path) -> Path:
    name = f"tf_inventory-{version}"
    script = f"{name}.data/scripts/{binary.name}"
    files = {script: binary.read_bytes()}
    for path in sorted(collection.rglob("*.*")) + [collection / "LICENSE"]:
        files[f"ansible_collections/tf_inventory/core/{path.relative_to(collection).as_posix()}"] = path.read_bytes()
    files[f"{name}.dist-info/METADATA"] = (
        f"Metadata-Version: 2.1\nName: tf-inventory\nVersion: {version}\nLicense: MIT\nRequires-Python: >=3.9\n"
        "Summary: Turns Terraform and OpenTofu state or outputs into an Ansible inventory.\n"
    ).encode()
    tags = "".join(f"Tag: py3-none-{platform}\n" for platform in platforms)
    files[f"{name}.dist-info/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: tf-inventory\nRoot-Is-Purelib: false\n{tags}".encode()
    record = f"{name}.dist-info/RECORD"
    files[record] = ("".join(record_line(*item) for item in files.items()) + f"{record},,\n").encode()

    wheel = DIST / f"{name}-py3-none-{'.'.join(platforms)}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for member, content in files.items():
            entry = zipfile.ZipInfo(member)
            entry.external_attr = (0o100755 if member == script else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel


def main() -> None:
    version = json.loads((DIST / "metadata.json").read_text())["version"]
    with tempfile.TemporaryDirectory() as scratch:
        collection = Path(scratch) / "core"
        copy_collection(version, collection)
        build = ["ansible-galaxy", "collection", "build", "--force", "--output-path", str(DIST), str(collection)]
        subprocess.run(build, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=True)
        made = [DIST / f"tf_inventory-core-{version}.tar.gz"]
        for artifact in json.loads((DIST / "artifacts.json").read_text()):
            if artifact["type"] == "Binary":
                platforms = PLATFORMS[artifact["goos"], artifact["goarch"]]
                made.append(build_wheel(python_version(version), ROOT / artifact["path"], platforms, collection))
    with (DIST / "checksums.txt").open("a") as checksums:
        for path in made:
            checksums.write(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n")


if __name__ == "__main__":
    main()
