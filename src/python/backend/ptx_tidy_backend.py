"""The build backend (PEP 517), with which `pip install .` builds the program and packs it.

It needs nothing but the standard library. `bootstrap` does the building, in a copy of the sources.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pack_wheel import ROOT, describe_package, list_metadata, pack_wheel, release_name

# Any other folder at the top is the user's own, such as a virtual environment.
FOLDERS = ".ci build-aux debian docs editors examples grammar src testdata"
# What a build among the sources leaves there.
PRODUCTS = ["*.o", "*.lo", "*.la", "*.pc", ".deps", ".libs", "__pycache__", "node_modules"]
TOP_PRODUCTS = ["Makefile", "config.h", "config.status", "libtool", "ptx-tidy", "stamp-h1"]

PLATFORM = sysconfig.get_platform().replace("-", "_").replace(".", "_").lower()


def copy_sources(copy: Path) -> None:
    for path in ROOT.iterdir():
        if path.name in FOLDERS.split():
            shutil.copytree(path, copy / path.name, ignore=shutil.ignore_patterns(*PRODUCTS))
        elif path.is_file() and path.name not in TOP_PRODUCTS:
            shutil.copy2(path, copy)
    # Not every installer keeps an archive's times, and make would then ask for flex and automake.
    if (ROOT / "PKG-INFO").exists():
        moment = (copy / "configure").stat().st_mtime
        for path in copy.rglob("*"):
            os.utime(path, (moment, moment))


@contextmanager
def built(goal: str) -> Iterator[Path]:
    """Makes the goal in a copy of the sources, and gives the folder of that build."""
    if os.name != "posix":
        sys.exit("ptx-tidy cannot be built on Windows; install its wheel for win_amd64")
    with tempfile.TemporaryDirectory(prefix="ptx-tidy-") as folder:
        copy = Path(folder)
        copy_sources(copy)
        command = ["sh", str(copy / "bootstrap"), "build", goal]
        if subprocess.run(command, env={"CFLAGS": "-O2", **os.environ}).returncode:
            sys.exit("ptx-tidy could not be built; the cause is above")
        yield copy / "build"


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: object = None
) -> str:
    """Without this, pip would build the program just to learn its version."""
    for name, content in list_metadata([PLATFORM], ROOT / "LICENSE").items():
        path = Path(metadata_directory, name)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
    return f"{release_name()}.dist-info"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    with built("all") as build:
        return pack_wheel(
            build / "ptx-tidy", PLATFORM, ROOT / "LICENSE", Path(wheel_directory)
        ).name


def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """The files of the release tarball, so that it too builds without flex, bison and autotools."""
    path = Path(sdist_directory, f"{release_name()}.tar.gz")
    with built("distdir") as build:
        (release,) = build.glob("ptx-tidy-*/")
        (release / "PKG-INFO").write_bytes(describe_package())
        with tarfile.open(path, "w:gz") as archive:
            archive.add(release, release_name(), filter=without_owner)
    return path.name
