"""The comparison as one SVG file that needs nothing else."""

from collections.abc import Iterator
from html import escape

from memkit.bench.comparison import Comparison, Summary

_PANELS = (
    ("correct", "Correct answers", "{:.0%}"),
    ("priced_tokens", "Priced tokens", "{:,.0f}"),
    ("dollars", "Dollars", "${:.3f}"),
)
_BAR, _PANEL, _ROW, _TOP = 150, 240, 46, 96
_STYLE = """
text{font:13px system-ui,sans-serif;fill:#1f2328} .head{font-weight:600}
.small{font-size:11px;fill:#59636e} .page{fill:#fff} .bar{fill:#7fb0e0} .base{fill:#b7bec6}
path{stroke:#1f2328;fill:none}
@media (prefers-color-scheme:dark){text{fill:#e6edf3} .small{fill:#9aa4af} .page{fill:#0d1117}
.bar{fill:#2f6fb0} .base{fill:#545d68} path{stroke:#e6edf3}}
"""


def chart(comparison: Comparison) -> str:
    left = 32 + 8 * max(10, *map(len, comparison.setups))
    width, height = left + _PANEL * len(_PANELS), _TOP + _ROW * len(comparison.setups)
    title = f"Setups compared with {comparison.baseline}"
    about = "Tokens and dollars are medians for one question, with 95% intervals. Valid runs only."
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}"><title>{escape(title)}</title><style>{_STYLE}</style>',
        f'<rect class="page" width="{width}" height="{height}"/>',
        _text(16, 26, title, "head"),
        _text(16, 44, about, "small"),
    ]
    for row, (name, summary) in enumerate(comparison.setups.items()):
        y, runs = _TOP + row * _ROW, summary.valid + sum(summary.invalid.values())
        parts += [
            _text(16, y + 5, name),
            _text(16, y + 22, f"{summary.valid}/{runs} valid", "small"),
        ]
    for column, panel in enumerate(_PANELS):
        parts += _panel(comparison, left + column * _PANEL, *panel)
    return "\n".join([*parts, "</svg>\n"])


def _panel(comparison: Comparison, x: int, measure: str, title: str, form: str) -> Iterator[str]:
    spans = {name: _span(each, measure) for name, each in comparison.setups.items() if each.valid}
    highest = max((high for _, _, high in spans.values()), default=0)
    scale = _BAR / (1 if measure == "correct" else highest or 1)
    verdicts = {d.setup: d.verdict for d in comparison.differences if d.measure == measure}
    yield _text(x, _TOP - 22, title, "head")
    for row, name in enumerate(comparison.setups):
        y = _TOP + row * _ROW
        if name not in spans:
            yield _text(x, y + 5, "no valid run", "small")
            continue
        middle, low, high = (round(value * scale, 1) for value in spans[name])
        kind = "base" if name == comparison.baseline else "bar"
        yield f'<rect class="{kind}" x="{x}" y="{y - 8}" width="{middle}" height="16"/>'
        if high > low:
            yield f'<path d="M{x + low} {y - 4}v8m0 -4H{x + high}m0 -4v8"/>'
        yield _text(x + high + 6, y + 5, form.format(spans[name][0]))
        yield _text(x, y + 22, verdicts.get(name, "baseline"), "small")


def _span(summary: Summary, measure: str) -> tuple[float, float, float]:
    value = summary.value(measure)
    return summary.medians.get(measure) or (value, value, value)


def _text(x: float, y: float, text: str, kind: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" class="{kind}">{escape(text)}</text>'
