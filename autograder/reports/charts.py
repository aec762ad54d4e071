"""A unit's charts as small inline SVG."""

import re
from typing import Any

from markupsafe import Markup

_SIDE = 240


def svg(chart: dict[str, Any]) -> Markup:
    width, body = {"curve": _curve, "regions": _regions}[chart["kind"]](chart)
    frame = Markup('<svg viewBox="0 0 {0} {1}" width="{0}" role="img" aria-label="{2}">{3}</svg>')
    return frame.format(width, _SIDE, chart["title"], body)


def _curve(chart: dict[str, Any]) -> tuple[int, Markup]:
    xs, ys = zip(*chart["points"], strict=True)
    low, high = min(0, *ys), max(*ys, 1e-9)
    line = " ".join(
        f"{48 + 300 * x / xs[-1]:.1f},{208 - 196 * (y - low) / (high - low):.1f}"
        for x, y in chart["points"]
    )
    return 360, Markup(
        '<path class="axis" d="M48 8V208H352"/><polyline class="line" points="{line}"/>'
        '<g text-anchor="end"><text x="42" y="17">{high:.3g}</text>'
        '<text x="42" y="211">{low:.3g}</text>'
        '<text x="352" y="226">{last}</text></g>'
        '<text x="200" y="226" text-anchor="middle">{label}</text>'
    ).format(line=line, high=high, low=low, last=xs[-1], label=chart["x_label"])


def _regions(chart: dict[str, Any]) -> tuple[int, Markup]:
    cell = _SIDE // len(chart["rows"])
    shaded = "".join(
        f"M{run.start() * cell} {row * cell}h{len(run[0]) * cell}v{cell}h-{len(run[0]) * cell}z"
        for row, text in enumerate(chart["rows"])
        for run in re.finditer("1+", text)
    )
    radius = 9 if len(chart["points"]) < 10 else 3
    dots = "".join(
        f'<circle class="{"one" if label else "zero"}" cx="{x * _SIDE:.0f}" '
        f'cy="{(1 - y) * _SIDE:.0f}" r="{radius}"/>'
        for x, y, label in chart["points"]
    )
    box = f'<rect class="axis" width="{_SIDE}" height="{_SIDE}"/>'
    return _SIDE, Markup(f'<path class="shade" d="{shaded}"/>{box}{dots}')
