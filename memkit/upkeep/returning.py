"""Bring an entry back to the router when its note is being read again."""

from collections.abc import Sequence
from dataclasses import replace

from memkit.model.clocks import Clocks, Dated, latest
from memkit.model.entries import Piece
from memkit.model.folder import Folder
from memkit.model.page import ROUTER, Page
from memkit.upkeep.fill import within
from memkit.upkeep.header import full_header, with_header
from memkit.upkeep.kinds import Rank, judge
from memkit.upkeep.leaving import Leaver, active_headings, leaving_active_lists
from memkit.upkeep.shards import decays
from memkit.upkeep.splice import Parcel, put, take


def bring_back(folder: Folder, clocks: Clocks) -> tuple[Folder, list[Leaver]]:
    """Latest read first, while the router and its active list stay within their targets.

    Nothing leaves a router that is within both, so no entry bounces. A tidied router sits at its
    target, so retired, idle and undated entries count as room: the caller must then shed them.
    """
    router = folder.router
    wanted = _in_use(folder, clocks) if router and clocks.reads.calls else []
    if not router or not wanted:
        return folder, []
    spare = {one.entry.identity for one in judge(folder, router, clocks) if one.rank < Rank.RECENT}
    listed = {path for entry in router.entries for path in folder.targets(router, entry)}
    pages, returned = dict(folder.pages), list[Leaver]()
    for leaver in wanted:
        page, entry = leaver.page, leaver.entry
        targets = folder.targets(page, entry)
        # An interrupted run leaves the entry in both places, and only the removal is still due.
        if not any(each.identity == entry.identity for each in router.entries):
            if listed.issuperset(targets):
                continue
            parcel = _addressed(folder, router, take(page, [entry])[1][0])
            fuller = router.with_text(put(router, [parcel]))
            if not _has_room(folder, fuller, clocks, spare):
                continue
            router = fuller
        listed.update(targets)
        returned.append(leaver)
    for path in {leaver.page.path for leaver in returned}:
        entries = [leaver.entry for leaver in returned if leaver.page.path == path]
        pages[path] = pages[path].with_text(take(pages[path], entries)[0])
    return folder.with_pages({**pages, ROUTER: router}) if returned else folder, returned


def _in_use(folder: Folder, clocks: Clocks) -> list[Leaver]:
    """A shard that the user keeps by hand holds what they chose to put there."""
    found: list[tuple[Dated, Leaver]] = []
    for page in folder.pages_of("shard", "archive"):
        if not decays(folder, page) or "/" in page.path or page.damage:
            continue
        for entry in page.entries:
            current = (path for path in folder.targets(page, entry) if path not in folder.retired)
            read = latest(map(clocks.read, current))
            is_recent = read and clocks.idle_days(read) < folder.policy.decay.idle_days
            if read and is_recent and not folder.pages_named(page, entry):
                found.append((read, Leaver(page, entry, "in-use", Rank.RECENT, read)))
    return [leaver for _, leaver in sorted(found, key=lambda pair: -pair[0].day.toordinal())]


def _addressed(folder: Folder, router: Page, parcel: Parcel) -> Parcel:
    """The active list's heading is never copied, so an entry that lacks one came from there."""
    active = min(active_headings(folder, router), key=lambda each: each.start, default=None)
    if active is None or _has_own_section(router, parcel.headings, active):
        return parcel
    outer = {heading.identity for heading in active.headings}
    inner = tuple(heading for heading in parcel.headings if heading.identity not in outer)
    return replace(parcel, headings=(*active.headings, active, *inner))


def _has_own_section(router: Page, headings: Sequence[Piece], active: Piece) -> bool:
    depth = len(active.headings)
    if [h.identity for h in headings[:depth]] != [h.identity for h in active.headings]:
        return bool(headings)
    if len(headings) == depth:
        return False
    siblings = (p for p in router.pieces if p.kind == "heading" and p.headings == active.headings)
    own = headings[depth]
    return own.level <= active.level or any(each.identity == own.identity for each in siblings)


def _has_room(folder: Folder, router: Page, clocks: Clocks, spare: set[str]) -> bool:
    cap = folder.policy.router
    going = [entry for entry in router.entries if entry.identity in spare]
    text, _ = take(router, going, active_headings(folder, router))
    load = router.load(cap, with_header(router, full_header(folder, router), text))
    if not within(load, cap.target_percent, cap):
        return False
    return not leaving_active_lists(folder, router, judge(folder, router, clocks, active_only=True))
