"""Findings with their fixes, the most severe first."""

from collections.abc import Iterator, Sequence

from memkit.model.findings import SEVERITIES, Finding
from memkit.report.facts import Facts
from memkit.report.markup import Html, card, empty, prose, remark, tag

_OPEN_PER_CHECK, _MOST_PER_CHECK = 3, 200


def findings(facts: Facts) -> Html:
    drift = facts.drift
    listed = tag(
        "div.scroll", *_listing(drift.findings), tabindex=0, role="group", aria_label="List"
    )
    known = f"Not shown: {drift.silenced:,} known to the baseline."
    return card(
        "findings",
        "Findings",
        listed if drift.findings else empty("The checks found nothing to report."),
        remark(known) if drift.silenced else "",
    )


def _listing(found: Sequence[Finding]) -> Iterator[Html]:
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in sorted(found, key=lambda each: SEVERITIES.index(each.severity)):
        groups.setdefault((finding.severity, finding.check), []).append(finding)
    for (_, check), group in groups.items():
        yield from map(_one, group[:_OPEN_PER_CHECK])
        if rest := group[_OPEN_PER_CHECK:]:
            beyond = len(group) - _MOST_PER_CHECK
            yield tag(
                "details",
                tag("summary", f"{len(rest):,} more of {check}"),
                *map(_one, group[_OPEN_PER_CHECK:_MOST_PER_CHECK]),
                remark(f"… and {beyond:,} more; `memkit drift -v` lists them.")
                if beyond > 0
                else "",
            )


def _one(finding: Finding) -> Html:
    place = tag("code", f"{finding.path}:{finding.line}")
    return tag(
        f"article.finding.{finding.severity}",
        tag("p.where", tag("b", finding.severity), place, tag("span.quiet", finding.check)),
        tag("p", prose(finding.message)),
        tag("p.fix", tag("span", "Fix "), prose(finding.fix)),
    )
