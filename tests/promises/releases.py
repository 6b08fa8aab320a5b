"""A project, its folder and memkit's state as one JSON file, which unpacks in any place.

The keys and the checksum are worked out here and not by memkit, because they are part of the
format: a release that changed them would no longer find what an earlier one wrote.
"""

import hashlib
import json
import os
import re
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

KEPT = sorted((Path(__file__).parent / "releases").glob("*.json"))


def memory_of(top):
    return top / "home/.claude/projects" / _slug(top / "project") / "memory"


def pack(top):
    files = {}
    for path in sorted(top.rglob("*")):
        name = path.relative_to(top).as_posix()
        if path.is_file() and not name.startswith("home/.cache/"):
            text = _general(_text_of(path), top)
            files[_general(name, top)] = {"mtime": int(path.stat().st_mtime), "text": text}
    return json.dumps(files, indent=1, ensure_ascii=False) + "\n"


def unpack(file, top):
    for name, kept in json.loads(file.read_bytes()).items():
        path, text = top / _particular(name, top), _particular(kept["text"], top)
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".db":
            with closing(sqlite3.connect(path)) as database:
                database.executescript(text)
        elif path.name == "plan":
            checksum = hashlib.sha256(text.encode()).hexdigest()
            path.write_bytes(f"{checksum}\n{text}".encode())
        else:
            path.write_bytes(text.encode())
        os.utime(path, (kept["mtime"], kept["mtime"]))


def _text_of(path):
    if path.suffix == ".db":
        with closing(sqlite3.connect(path)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            return "\n".join([*database.iterdump(), f"PRAGMA user_version = {version};"])
    text = path.read_bytes().decode()
    return text.partition("\n")[2] if path.name == "plan" else text


def _places(top):
    project = os.fsencode(top / "project")
    return {
        "@TOP@": str(top),
        "@BIN@": str(Path(sys.executable).parent),
        "@SLUG@": _slug(top / "project"),
        "@FOLDER_KEY@": hashlib.sha256(os.fsencode(memory_of(top))).hexdigest()[:20],
        "@HOOK_KEY@": hashlib.sha256(project).hexdigest()[:20],
        "@PROJECT_KEY@": f"{int.from_bytes(project, 'big') % (2**89 - 21):023x}",
    }


def _slug(path):
    return re.sub("[^A-Za-z0-9]", "-", str(path))


def _general(text, top):
    # Times of the real clock become the time of unpacking, or what is recent would age away.
    text = re.sub(rf"{datetime.now(UTC):%Y-%m-%d}T\d\d:\d\d:\d\d", "@NOW@", text)
    for mark, value in _places(top).items():
        text = text.replace(value, mark)
    return text


def _particular(text, top):
    text = text.replace("@NOW@", f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S}")
    for mark, value in _places(top).items():
        text = text.replace(mark, value)
    return text
