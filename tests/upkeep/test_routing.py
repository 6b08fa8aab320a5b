from collections import Counter

import pytest

from memkit.upkeep.leaving import active_headings
from memkit.upkeep.routing import route
from memkit.upkeep.splice import take
from tests.upkeep.folders import read

OWN = "<!-- memkit:begin shard -->\n<!-- memkit:end shard -->\n"


def shards(scratch, router, policy=""):
    """How many entries each shard gets if all leave."""
    folder, clocks = read(scratch, router, policy)
    page = folder.router
    _, parcels = take(page, page.entries, active_headings(folder, page))
    families = route(folder, page, parcels, clocks.today)
    return Counter(family.removeprefix("MEMORY-") for family in families)


def section(heading, entries):
    return f"## {heading}\n" + "".join(f"- [A](a.md) {number}\n" for number in range(entries))


@pytest.mark.parametrize(
    "match", ["types: [project]", "tags: [ci]", 'files: ["a*"]', 'headings: ["rel*"]']
)
def test_the_policy_chooses_first(folder, match):
    folder.note("a", type="project", tags="[ci]", shard="other")
    policy = f"shards: {{named: [{{name: deploy, {match}}}]}}"

    assert shards(folder, section("Releases", 8), policy) == {"deploy": 8}


def test_a_notes_shard_key_comes_before_a_shard_that_links_it(folder):
    folder.note("a", shard="Deploy")
    folder.write("MEMORY-ops.md", "- [A](a.md)\n")

    assert shards(folder, section("Releases", 1)) == {"deploy": 1}


@pytest.mark.parametrize(("linked", "expected"), [("a", "zoo"), ("c", "ops")])
def test_a_shard_that_links_the_note_comes_before_one_that_links_a_neighbour(
    folder, linked, expected
):
    folder.note("a")
    folder.note("b", "See [[a]].")
    folder.note("c")
    folder.write("MEMORY-ops.md", f"{OWN}- [B](b.md)\n")
    folder.write("MEMORY-zoo.md", f"{OWN}- [Note]({linked}.md)\n")

    assert shards(folder, section("Releases", 8)) == {expected: 8}


@pytest.mark.parametrize(
    ("heading", "entries", "kind", "expected"),
    [
        ("🚀 Releases & CI", 8, "project", "releases-ci"),
        ("Releases", 7, "project", "project"),
        ("Launch (Aug 17)", 8, "project", "project"),
        ("Active work", 8, "project", "project"),
        ("Memory Index", 8, "project", "project"),
        ("Archive", 8, "project", "project"),
        ("Releases", 7, None, "general"),
    ],
)
def test_then_come_the_heading_the_type_and_general(folder, heading, entries, kind, expected):
    folder.note("a", type=kind)

    assert shards(folder, section(heading, entries)) == {expected: entries}


def test_beside_the_users_own_shards_only_general_is_made(folder):
    folder.note("a", type="project")
    folder.write("MEMORY-ops.md", "- a fact\n")

    assert shards(folder, section("Releases", 8) + section("Ops", 1)) == {"general": 8, "ops": 1}


def test_twelve_shards_at_most_and_the_largest_sections_get_them(folder):
    router = "".join(section(f"T{size}", size) for size in range(8, 22))

    largest = {f"t{size}": size for size in range(11, 22)}
    assert shards(folder, router) == {**largest, "general": 8 + 9 + 10}
