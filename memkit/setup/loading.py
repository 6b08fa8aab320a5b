"""What the client already loads, which new instructions must neither hide nor repeat."""

import os
import re
from pathlib import Path

from memkit.model.errors import MemkitError
from memkit.model.markers import DamagedMarkers, closed_fences, without_block
from memkit.model.roles import INDEX, INDEX_BESIDE_LOWER_CASE
from memkit.model.text import split_lines
from memkit.setup.draft import Draft
from memkit.setup.scope import Scope
from memkit.store.policy_files import expanded

_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_AGENTS_FILES = ("AGENTS.md", ".claude/AGENTS.md")
_IMPORT = re.compile(r"(?<!\S)@((?:\\ |\S)+)")
_NOT_READ = re.compile(r"`[^`\n]*`|<!--.*?(?:-->|\Z)", re.DOTALL)


def main_files(scope: Scope) -> list[Path]:
    if scope.project is None:
        return [scope.claude_dir / "CLAUDE.md"]
    return [scope.project / name for name in _CLAUDE_FILES + _AGENTS_FILES]


def check_target(draft: Draft, file: Path) -> None:
    """The client reads AGENTS.md only where it finds no CLAUDE.md."""
    scope = draft.scope
    if scope.project is None:
        return
    claude, agents = _on_the_way(scope, _CLAUDE_FILES), _on_the_way(scope, _AGENTS_FILES)
    if file.name in _CLAUDE_FILES and agents and not claude:
        raise MemkitError(
            f"creating {scope.shown(file)} would stop Claude Code from loading "
            f"{scope.shown(agents[0])}. Use --into AGENTS.md, or leave --into out"
        )
    if file.name in _AGENTS_FILES and claude:
        loaded = {path for each in claude for path in (each.resolve(), *_imports(draft, each))}
        if file.resolve() not in loaded:
            draft.notices.append(
                f"Claude Code does not load {scope.shown(file)} while {scope.shown(claude[0])} "
                f"exists. To load both, add the line @{file.name} to that file."
            )


def index_importer(draft: Draft) -> Path | None:
    """The file in which the user already imports a notes folder's index."""
    scope = draft.scope
    if scope.project is None or scope.location.is_memory:
        return None
    indexes = {scope.location.root / name for name in (INDEX, INDEX_BESIDE_LOWER_CASE)}
    files = (*main_files(scope), *sorted((scope.claude_dir / "rules").rglob("*.md")))
    return next(
        (file for file in files if file.is_file() and indexes & _imports(draft, file)), None
    )


def _on_the_way(scope: Scope, names: tuple[str, ...]) -> list[Path]:
    """In the project and above it. The user's own CLAUDE.md does not count."""
    folders = (scope.project, *scope.project.parents) if scope.project else ()
    files = (folder / name for folder in folders for name in names)
    users = scope.location.machine.claude_dir
    return [file for file in files if file.parent != users and os.path.isfile(file)]


def _imports(draft: Draft, file: Path) -> set[Path]:
    try:
        lines = split_lines(without_block(draft.text(file), "instructions"))
    except DamagedMarkers:
        return set()
    for start, end in closed_fences(lines).items():
        lines[start:end] = ["\n"] * (end - start)
    home = draft.scope.location.machine.home
    names = _IMPORT.findall(_NOT_READ.sub(" ", "".join(lines).replace("\0", "")))
    paths = (file.parent / expanded(name.replace("\\ ", " "), home) for name in names)
    return {Path(os.path.realpath(path)) for path in paths}
