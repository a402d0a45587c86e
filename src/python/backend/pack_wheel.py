#!/usr/bin/env python3
"""Packs a ptx-tidy that is already built, and the Python package, into a wheel.

The wheel holds no compiled Python, so one serves every Python on its platform. The same files
always give the same bytes.
"""

from __future__ import annotations

import argparse
import base64
import hashlib
import re
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def read_version() -> str:
    found = re.search(
        r"AC_INIT\(\[ptx-tidy\], \[(.+?)\]", (ROOT / "configure.ac").read_text("utf-8")
    )
    assert found, "configure.ac has the version"
    return found[1]


def release_name() -> str:
    return f"ptx_tidy-{read_version()}"


def describe_package() -> bytes:
    fields = Path(__file__).with_name("METADATA.in").read_text("utf-8")
    return fields.replace("@VERSION@", read_version()).encode() + (ROOT / "README.md").read_bytes()


def list_metadata(platforms: list[str], licence: Path) -> dict[str, bytes]:
    """The files of the .dist-info folder, all but RECORD."""
    wheel = "Wheel-Version: 1.0\nGenerator: ptx-tidy\nRoot-Is-Purelib: false\n"
    wheel += "".join(f"Tag: py3-none-{platform}\n" for platform in platforms)
    files = {
        "METADATA": describe_package(),
        "WHEEL": wheel.encode(),
        "LICENSE": licence.read_bytes(),
        "entry_points.txt": b"[pytest11]\nptx_tidy = ptx_tidy.pytest_plugin\n",
    }
    return {f"{release_name()}.dist-info/{name}": content for name, content in files.items()}


def list_scripts(program: Path, is_for_windows: bool) -> dict[str, bytes]:
    """An installer puts these on PATH as they are, so no Python starts before the program."""
    folder = f"{release_name()}.data/scripts"
    if is_for_windows:
        return {f"{folder}/ptx-tidy.exe": program.read_bytes()}
    return {
        f"{folder}/ptx-tidy": program.read_bytes(),
        f"{folder}/ptx-tidy-wrap": (ROOT / "src/packaging/ptx-tidy-wrap").read_bytes(),
    }


def list_modules() -> dict[str, bytes]:
    package = ROOT / "src/python/ptx_tidy"
    paths = [*sorted(package.glob("*.py")), package / "py.typed"]
    return {f"ptx_tidy/{path.name}": path.read_bytes() for path in paths}


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
    return f"{name},sha256={digest.decode()},{len(content)}\n"


def pack_wheel(program: Path, platform: str, licence: Path, folder: Path) -> Path:
    platforms = sorted(platform.split("."))
    if not all(re.fullmatch(r"[a-z][a-z0-9_]+", each) for each in platforms):
        raise ValueError(f"expected platform tags such as win_amd64, not {platform!r}")
    scripts = list_scripts(program, platform.startswith("win"))
    files = {**list_modules(), **scripts, **list_metadata(platforms, licence)}
    record = f"{release_name()}.dist-info/RECORD"
    lines = [record_line(name, content) for name, content in files.items()]
    files[record] = "".join([*lines, f"{record},,\n"]).encode()

    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{release_name()}-py3-none-{'.'.join(platforms)}.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode would not be read
            entry.external_attr = (0o100755 if name in scripts else 0o100644) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("platform", help="a platform tag, or several with dots between them")
    parser.add_argument("licence", type=Path, help="also that of each library in the program")
    parser.add_argument("folder", type=Path, help="where to leave the wheel")
    try:
        print(pack_wheel(**vars(parser.parse_args())))
    except (OSError, ValueError) as problem:
        sys.exit(f"{parser.prog}: {problem}")


if __name__ == "__main__":
    main()
