import pytest

from memkit.upkeep.kinds import judge
from tests.upkeep.folders import read


def judged(scratch, router):
    folder, clocks = read(scratch, router)
    return judge(folder, folder.router, clocks)


@pytest.mark.parametrize(
    ("router", "fields", "rank"),
    [
        ("- [A](a.md)", {"pinned": "true", "status": "retired"}, "PINNED"),
        ("## 📌 Pinned\n- 2020-01-01 fact", {}, "PINNED"),
        ("## 置顶\n- fact", {}, "PINNED"),
        ("# Memory\n\nOpening prose.", {}, "PINNED"),
        ("# Memory\n\nOpening prose.\n\n# Ovens", {}, "PINNED"),
        ("Last updated 2020-01-01.", {}, "PINNED"),
        ("2020-01-01: " + "a long status " * 50, {}, "IDLE"),
        ("## Active\n\nWhat is in hand.", {}, "PINNED"),
        ("- [Ops](MEMORY-ops.md)", {}, "PINNED"),
        ("- More is in `MEMORY-ops.md`", {}, "PINNED"),
        ("- [A](a.md)", {"type": "feedback", "date": "2020-01-01"}, "STANDING"),
        ("- [A](a.md)", {"type": "user"}, "STANDING"),
        ("- 2020-01-01 you MUST ask", {}, "STANDING"),
        ("- Never push to main", {}, "STANDING"),
        ("- 本番では必ず確認する", {}, "STANDING"),
        ("- The build never ran", {}, "UNDATED"),
        ("- MUSTARD is in bin 2", {}, "UNDATED"),
        ("- [A](a.md) ALWAYS fails", {"type": "project"}, "UNDATED"),
        ("## Rules\n### Git\n- rebase first", {}, "STANDING"),
        ("## Rules\n- [A](a.md)", {"type": "reference", "date": "2020-01-01"}, "IDLE"),
        ("# Rules and memory\n## Ovens\n- hot", {}, "UNDATED"),
        ("- [A](a.md)", {"type": "feedback", "status": "superseded"}, "RETIRED"),
        ("- 2030-06-01 fact", {}, "IDLE"),
        ("- 2030-06-02 fact", {}, "RECENT"),
        ("- 2031-01-01 renewal", {}, "RECENT"),
        ("- atlas is no longer used", {}, "RECENT"),
    ],
)
def test_an_entry_has_the_rank_its_owner_would_give_it(folder, router, fields, rank):
    folder.note("a", **fields)
    folder.write("MEMORY-ops.md", "- a fact\n")

    assert [one.rank.name for one in judged(folder, router + "\n")] == [rank]


def test_entries_leave_retired_idle_undated_recent_standing(folder):
    folder.note("a", status="retired", date="2030-06-15")
    order = [
        "- [A](a.md)",
        "- 2029-01-01 idlest",
        "- 2030-01-01 idle",
        "- undated and the larger of two",
        "- undated",
        "- 2030-06-05 recent",
        "- 2030-06-14 newest",
        "- NEVER guess",
    ]

    found = judged(folder, "\n".join(order[index] for index in (4, 3, 7, 6, 5, 2, 1, 0)))

    assert [one.entry.text.strip() for one in found] == order


def test_the_last_short_undated_entries_outlast_the_other_undated(folder):
    router = "".join(f"- {'x' * size}\n" for size in range(1, 9))

    sizes = [one.entry.text.count("x") for one in judged(folder, router)]

    assert sizes == [3, 2, 1, 4, 5, 6, 7, 8]


@pytest.mark.parametrize(
    ("heading", "is_active"),
    [
        ("Active This Week", True),
        ("🔥 active", True),
        ("進行中の作業", True),
        ("Active Directory", False),
        ("Actively avoided", False),
        ("Not active", False),
    ],
)
def test_an_active_list_is_known_by_how_its_heading_starts(folder, heading, is_active):
    (one,) = judged(folder, f"## {heading}\n- fact\n")

    assert bool(one.active_list) is is_active
