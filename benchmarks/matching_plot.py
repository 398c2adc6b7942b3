"""Renders recall against the false alert rate as SVG."""

import math
from collections.abc import Mapping
from typing import NamedTuple

_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 700, 40, 360
_MIN_FALSE_ALERT_RATE, _MAX_FALSE_ALERT_RATE = 0.0003, 0.3
_MIN_RECALL = 0.4
_COLOURS = ("#2563c9", "#c9651f", "#6b7686")


class OperatingPoint(NamedTuple):
    """A matcher's rates at one threshold."""

    threshold: float
    false_alert_rate: float
    recall: float


class RecallCurve(NamedTuple):
    """A matcher's operating points."""

    points: list[OperatingPoint]
    default_threshold: float


def render_curves(curves: Mapping[str, RecallCurve]) -> str:
    """Return an SVG with one line for each matcher, and a ring at its default threshold."""
    title = "Manipulated names caught, by threshold (a ring marks the default)"
    elements = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="730" height="410" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        _render_text(_LEFT, 18, title, 'font-weight="bold"'),
        _render_text(380, 398, "Innocent names alerted", 'text-anchor="middle"'),
    ]
    for rate in (0.001, 0.003, 0.01, 0.03, 0.1, 0.3):
        elements.append(f'<path d="M{_scale_x(rate)} {_TOP}V{_BOTTOM}" stroke="#e3e7ed"/>')
        elements.append(_render_text(_scale_x(rate), _BOTTOM + 16, f"{100 * rate:g}%", 'text-anchor="middle"'))
    for percent in range(40, 101, 10):
        elements.append(f'<path d="M{_LEFT} {_scale_y(percent / 100)}H{_RIGHT}" stroke="#e3e7ed"/>')
        elements.append(_render_text(_LEFT - 8, _scale_y(percent / 100) + 4, f"{percent}%", 'text-anchor="end"'))
    for legend_row, ((matcher_name, curve), colour) in enumerate(zip(curves.items(), _COLOURS, strict=False)):
        coordinates = {
            point.threshold: (_scale_x(point.false_alert_rate), _scale_y(point.recall))
            for point in curve.points
            if _MIN_FALSE_ALERT_RATE <= point.false_alert_rate <= _MAX_FALSE_ALERT_RATE and point.recall >= _MIN_RECALL
        }
        vertices = " ".join(f"{x},{y}" for x, y in coordinates.values())
        elements.append(f'<polyline points="{vertices}" fill="none" stroke="{colour}" stroke-width="2"/>')
        for threshold, (x, y) in coordinates.items():
            radius, fill = (5, "#fff") if threshold == curve.default_threshold else (2, colour)
            elements.append(
                f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{colour}" stroke-width="2"/>'
            )
            elements.append(_render_text(x + 3, y + 17, f"{threshold:g}", f'fill="{colour}" font-size="10"'))
        legend_y = _BOTTOM - 54 + 20 * legend_row
        elements.append(_render_text(_RIGHT - 90, legend_y, matcher_name, f'fill="{colour}" font-weight="bold"'))
    return "\n".join([*elements, "</svg>\n"])


def _scale_x(false_alert_rate: float) -> int:
    fraction = math.log(false_alert_rate / _MIN_FALSE_ALERT_RATE, _MAX_FALSE_ALERT_RATE / _MIN_FALSE_ALERT_RATE)
    return round(_LEFT + (_RIGHT - _LEFT) * fraction)


def _scale_y(recall: float) -> int:
    return round(_BOTTOM - (_BOTTOM - _TOP) * (recall - _MIN_RECALL) / (1 - _MIN_RECALL))


def _render_text(x: int, y: int, content: str, attributes: str) -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{content}</text>'
