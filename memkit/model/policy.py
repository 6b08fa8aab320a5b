"""Every threshold and pattern. `rules/policy.yaml` holds the defaults and says what each means."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Words = tuple[str, ...]


@dataclass(frozen=True)
class Router:
    max_lines: int
    max_units: int
    act_percent: int
    target_percent: int
    recent_percent: int
    header_lines: int


@dataclass(frozen=True)
class Active:
    headings: Words
    not_headings: Words
    target: int
    kept: int


@dataclass(frozen=True)
class Decay:
    idle_days: int
    archive_days: int
    verify_days: int

    def is_stale(self, age_days: int | None) -> bool:
        """Whether a memory is to be verified before it is acted on. An undated one always is."""
        return age_days is None or age_days > self.verify_days


@dataclass(frozen=True)
class Entries:
    pinned_sections: Words
    standing_sections: Words
    standing_types: Words
    passing_types: Words
    standing_words: Words
    correction_words: Words


@dataclass(frozen=True)
class ShardRule:
    name: str
    file: str = ""
    when: str = ""
    types: Words = ()
    tags: Words = ()
    files: Words = ()
    headings: Words = ()


@dataclass(frozen=True)
class Shards:
    max_count: int
    max_units: int
    heading_entries: int
    named: tuple[ShardRule, ...]
    archives: Words


@dataclass(frozen=True)
class Index:
    title: str
    separator: str
    field_separator: str
    group_by: Literal["type", "folder", "none"]
    headings: Mapping[str, str]
    description_chars: int
    page_units: int


@dataclass(frozen=True)
class Notes:
    ignore: Words
    retired_statuses: Words
    required_keys: Words
    statuses: Words
    max_bytes: int


@dataclass(frozen=True)
class Handoffs:
    dir: str
    notes_label: str
    wiki_label: str
    finished_statuses: Words


@dataclass(frozen=True)
class Checkpoints:
    conclusions: int
    digest_units: int
    max_count: int
    max_days: int


@dataclass(frozen=True)
class Consolidate:
    unverified_days: int


@dataclass(frozen=True)
class Instructions:
    dead_days: int


@dataclass(frozen=True)
class Context:
    max_lines: int
    section_tokens: int
    small_bytes: int
    prohibition_words: Words
    occasional_headings: Words


@dataclass(frozen=True)
class Source:
    path: str  # absolute once the policy is loaded
    name: str = ""
    kind: Literal["wiki", "rule", "person", "file"] = "wiki"
    include: Words = ()
    exclude: Words = ()


@dataclass(frozen=True)
class Search:
    max_file_bytes: int
    skip: Words
    pointers: int
    semantic: bool
    model: str
    endpoint: str
    api_key_env: str
    qdrant_url: str
    qdrant_key_env: str


@dataclass(frozen=True)
class Compress:
    threshold_chars: int
    target_chars: int
    head_lines: int
    tail_lines: int
    context_lines: int
    tools: Words
    max_count: int
    max_days: int
    max_bytes: int
    endpoint: str
    api_key_env: str
    model: str
    chunk_chars: int
    model_seconds: int


@dataclass(frozen=True)
class Links:
    tickets: Words
    people: Words
    wiki: Words
    rules: Words
    files: Words


@dataclass(frozen=True)
class Schedule:
    drift: str
    consolidate: str
    tidy: str
    max_reports: int
    failure_command: str


@dataclass(frozen=True)
class Guard:
    protect: Words


@dataclass(frozen=True)
class Losses:
    max_days: int
    max_bytes: int


@dataclass(frozen=True)
class Journal:
    max_plans: int
    max_days: int
    max_bytes: int


@dataclass(frozen=True)
class UsageLimits:
    cache_break_percent: int
    long_context_tokens: int
    long_context_turns: int
    read_days: int


@dataclass(frozen=True)
class Policy:
    router: Router
    active: Active
    decay: Decay
    entries: Entries
    shards: Shards
    index: Index
    notes: Notes
    handoffs: Handoffs
    checkpoints: Checkpoints
    consolidate: Consolidate
    instructions: Instructions
    usage: UsageLimits
    context: Context
    sources: tuple[Source, ...]
    search: Search
    compress: Compress
    links: Links
    schedule: Schedule
    journal: Journal
    losses: Losses
    guard: Guard
    trusted_paths: Words
    checks: Mapping[str, Literal["default", "error", "warning", "notice", "off"]]
