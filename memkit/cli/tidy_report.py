"""What `memkit tidy` prints: what moved, where and why, and how full the router was and is."""

from collections import Counter
from collections.abc import Sequence

from memkit.api.keeping import Kept
from memkit.cli.changes import change_data, change_lines
from memkit.cli.findings import wrapped
from memkit.cli.output import Report
from memkit.cli.summary import counts_data, fill_of, folder_line, router_data
from memkit.model.clocks import Clocks
from memkit.model.escaping import label
from memkit.model.findings import count
from memkit.store.location import Location
from memkit.store.runner import Outcome
from memkit.upkeep.fill import reaches
from memkit.upkeep.kinds import Rank, judge
from memkit.upkeep.tidy import Move

_SHOWN_PER_GROUP = 5
_CAUSES = {
    "decay": "from the active list",
    "active-list": "from the active list, which is over its target",
    "cap": "to make room",
    "archive": "idle in a shard",
    "shard-size": "from a shard too large for one read",
    "in-use": "in use again",
}


def tidy_report(location: Location, outcome: Outcome[Kept], everything: bool) -> Report:
    kept = outcome.value
    after = router_data(kept.after)
    is_cut = bool(after and after["first_cut_line"])
    remarks = _standing_moved(kept.moves) + _why_still_full(kept, is_cut)
    data = {
        **change_data(location, outcome),
        "counts": counts_data(kept.after),
        "router_before": router_data(kept.before),
        "router": after,
        "moves": [_move_data(move) for move in kept.moves],
        "remarks": remarks,
    }
    lines = [folder_line(kept.after)]
    if kept.moves:
        lines += [f"Router was {fill_of(kept.before)}", f"Router now {fill_of(kept.after)}", ""]
        lines += [*_moves_lines(kept, outcome.dry_run, everything), ""]
    elif after:
        lines.append(f"Router: {fill_of(kept.after)}. No entry moved.")
    lines += change_lines(location, outcome)
    lines += [line for remark in remarks for line in wrapped(remark)]
    return Report(data, lines, int(is_cut))


def _move_data(move: Move) -> dict[str, object]:
    leaver = move.leaver
    return {
        "entry": label(leaver.entry.text, 120),
        "from": leaver.page.path,
        "to": move.destination,
        "cause": leaver.cause,
        "kind": leaver.rank.name.lower(),
        "last_used": leaver.used.day.isoformat() if leaver.used else None,
        "date_source": leaver.used.source if leaver.used else None,
    }


def _moves_lines(kept: Kept, dry_run: bool, everything: bool) -> list[str]:
    groups: dict[tuple[str, str], list[Move]] = {}
    for move in kept.moves:
        groups.setdefault((move.leaver.cause, move.destination), []).append(move)
    lines = []
    for (cause, destination), moves in groups.items():
        entries = count(len(moves), "entry", "entries")
        verb = "Would move" if dry_run else "Moved"
        lines += wrapped(f"{verb} {entries} to {destination}, {_CAUSES[cause]}:")
        shown = (
            moves if everything or len(moves) <= _SHOWN_PER_GROUP + 1 else moves[:_SHOWN_PER_GROUP]
        )
        for move in shown:
            lines += wrapped(f"  {label(move.leaver.entry.text, 30)}: {_why(move, kept.clocks)}")
        if len(shown) < len(moves):
            lines.append(f"  … and {len(moves) - len(shown):,} more; --verbose shows them")
    return lines


def _why(move: Move, clocks: Clocks) -> str:
    rank, used = move.leaver.rank, move.leaver.used
    if move.leaver.cause == "shard-size":
        return "past the limit"
    if used and move.leaver.cause == "in-use":
        return f"read on {used.day}; was in {move.leaver.page.path}"
    if used and (rank in (Rank.IDLE, Rank.RECENT) or move.leaver.cause == "archive"):
        return f"idle {count(clocks.idle_days(used), 'day')} ({used.day}, {used.source})"
    return "undated" if rank == Rank.RECENT else rank.name.lower()


def _standing_moved(moves: Sequence[Move]) -> list[str]:
    standing = [move for move in moves if move.leaver.rank == Rank.STANDING]
    if not standing:
        return []
    return [
        f"warning: {count(len(standing), 'standing entry', 'standing entries')} left the router, "
        "and a rule that is not loaded is not followed. Shorten or merge rules, or move the "
        "ones that must hold into CLAUDE.md."
    ]


def _why_still_full(kept: Kept, is_cut: bool) -> list[str]:
    router, cap = kept.after.router, kept.after.policy.router
    if not router or not reaches(router.load(cap), cap.act_percent, cap):
        return []
    if is_cut:
        return [
            "error: pinned text alone fills the cap, so the router is still cut. Shorten or unpin "
            "the opening prose, pinned sections, entries for pinned notes or entries that link a "
            "shard. Headings with no entry under them do not move either."
        ]
    ranks = Counter(one.rank for one in judge(kept.after, router, kept.clocks))
    left = ", ".join(f"{ranks[rank]} {rank.name.lower()}" for rank in sorted(ranks))
    return [
        f"The router stays above {cap.act_percent}%: its entries are {left}. Recent and standing "
        f"entries leave only above {cap.recent_percent}%, and pinned ones never."
    ]
