"""The MCP server in the client's own list, and the rules that let its tools run unasked."""

import json
import os
from contextlib import suppress
from pathlib import Path

from memkit.claude import settings
from memkit.claude.approvals import private_file
from memkit.claude.settings_edit import added, removed, replaced
from memkit.model.errors import MemkitError
from memkit.setup import server
from memkit.setup.draft import Draft, Wishes
from memkit.setup.server import value_at
from memkit.setup.settings_keys import leave, with_container
from memkit.store.choice import choose

_EMPTY = "{}\n"
_ALLOW = ("permissions", "allow")
_RULES = tuple(f"mcp__{server.NAME}__{tool}" for tool in server.TOOLS)


def install(draft: Draft, wishes: Wishes) -> None:
    if draft.record.options.get("mcp"):
        if _register(draft, wishes):
            _allow(draft)
    elif "mcp" in draft.record.options:
        _take_out(draft)


def remove(draft: Draft) -> None:
    _take_out(draft)
    draft.record.options.pop("mcp", None)


def _register(draft: Draft, wishes: Wishes) -> bool:
    scope, facts = draft.scope, draft.record.of("mcp")
    file, keys = private_file(scope.location.machine), server.entry_keys(scope.project)
    text = with_container(draft, "mcp", file, keys[:-1], {})
    old = value_at(json.loads(text), keys)
    if old is not None and not server.is_from_init(old):
        draft.notices.append(
            f"{scope.shown(file)} has your own server named {server.NAME}. It stays as it is."
        )
        return False
    if wishes.options.get("mcp"):  # a later `init --dir` for a second folder does not move it
        facts["folder"] = _named_folder(draft)
    wanted = server.entry(wishes.interpreter, facts.get("folder", ""))
    if not isinstance(old, dict):
        text = added(text, keys[:-1], wanted, server.NAME)
    elif old | wanted != old:
        text = replaced(text, keys, old | wanted)
    draft.write_text(file, text, "the MCP server", private=True)
    return True


def _named_folder(draft: Draft) -> str:
    """Empty when the server will choose this folder by itself."""
    location = draft.scope.location
    with suppress(MemkitError):
        if Path(os.path.realpath(choose(location.machine, None).path)) == location.root:
            return ""
    return str(location.root)


def _allow(draft: Draft) -> None:
    file = draft.scope.settings
    text = with_container(draft, "mcp", file, _ALLOW, [])
    missing = [rule for rule in _RULES if rule not in _allowed(text)]
    for rule in missing:
        text = added(text, _ALLOW, rule)
        draft.record.of("mcp")[rule] = "added"
    if missing:  # the plan shows only a file's first reason, and a permission must not go unsaid
        shown = draft.scope.shown(file)
        draft.notices.append(f"{shown} will let memkit's read-only tools run without asking.")
    draft.write_text(file, text, "the tools' permissions")


def _take_out(draft: Draft) -> None:
    scope, facts = draft.scope, draft.record.of("mcp")
    file, keys = private_file(scope.location.machine), server.entry_keys(scope.project)
    text = draft.text(file)
    is_listed = server.NAME in text and server.is_from_init(
        value_at(settings.parse(text, file), keys)
    )
    if is_listed:
        leave(draft, "mcp", file, removed(text, keys), keys[:-1], "the MCP server")
    text = before = draft.text(scope.settings)
    settings.parse(text, scope.settings)
    for rule in _RULES:
        is_ours = rule in facts or (is_listed and not facts)  # the record may be lost
        if is_ours and rule in _allowed(text):
            text = removed(text, (*_ALLOW, _allowed(text).index(rule)))
    if text != before:
        leave(draft, "mcp", scope.settings, text, _ALLOW, "the tools' permissions")
    facts.clear()


def _allowed(text: str) -> list[object]:
    rules = value_at(json.loads(text.strip() or _EMPTY), _ALLOW)
    return rules if isinstance(rules, list) else []
