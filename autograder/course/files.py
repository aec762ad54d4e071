"""Writes that a kill or a full disk can't leave half done."""

import functools
import hashlib
import io
import os
import shutil
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

Files = Mapping[str, bytes]
"""File contents by relative POSIX path."""

_PARTIAL = ".xorkit-partial"


def write(path: Path, content: bytes | str, mode: int | None = None) -> bool:
    """Replace a file in one step, and return whether it changed.

    Each folder has one temporary name, so the next run clears what a killed one left. Two writers
    to one folder must therefore take turns, which the course's lock sees to.
    """
    data = content.encode() if isinstance(content, str) else content
    if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(_PARTIAL)
    partial.unlink(missing_ok=True)
    try:
        opener = functools.partial(os.open, mode=0o666 if mode is None else mode)
        with open(partial, "xb", opener=opener) as file:
            file.write(data)
        if mode is not None:
            partial.chmod(mode)
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)
    return True


def write_tree(folder: Path, files: Files) -> bool:
    """Write each file below `folder`, leave others alone, and return whether any changed."""
    changed = [write(folder / name, content) for name, content in files.items()]
    return any(changed)


@contextmanager
def staging(folder: Path, staged: Path) -> Iterator[None]:
    """The block fills `staged`, which then takes the place of `folder`."""
    old = staged.with_name(f"{staged.name}.old")
    for leftover in staged, old:
        shutil.rmtree(leftover, ignore_errors=True)
    yield
    if folder.exists():
        folder.rename(old)
    staged.rename(folder)
    shutil.rmtree(old, ignore_errors=True)


def replace_tree(folder: Path, files: Files) -> None:
    """Make `folder` hold exactly these files. A reader sees the old ones, none, or the new ones."""
    staged = folder.with_name(f".{folder.name}")
    with staging(folder, staged):
        write_tree(staged, files)


def read_tree(folder: Path) -> dict[str, bytes]:
    """Every file below `folder`, less hidden files and Python's caches."""
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in names
        if not any(part.startswith(".") or part == "__pycache__" for part in name.parts)
    }


def digest(files: Files) -> str:
    """A hash of the files' names and contents."""
    total = hashlib.sha256()
    for name, content in sorted(files.items()):
        total.update(f"{name!a} {len(content)}\n".encode())
        total.update(content)
    return total.hexdigest()


def zipped(files: Files, compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    """A zip archive that depends on nothing but the files. Scripts are marked executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name, (2020, 1, 1, 0, 0, 0))
            entry.create_system = 3
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, compression)
    return buffer.getvalue()
