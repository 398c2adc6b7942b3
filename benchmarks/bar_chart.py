"""Renders a horizontal bar chart as SVG."""

from collections.abc import Mapping

# In pixels.
_LABEL_WIDTH = 220
_MAX_BAR_WIDTH = 440
_ROW_HEIGHT = 34

_HIGHLIGHT_COLOUR = "#2563c9"
_BASELINE_COLOUR = "#aab4c3"


def render_bar_chart(title: str, value_by_label: Mapping[str, float]) -> str:
    """Return one bar per value, in descending order. Labels that start with "wirescreen" are highlighted."""
    height = _ROW_HEIGHT * (len(value_by_label) + 1) + 16
    elements = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="730" height="{height}" style="font: 13px sans-serif">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="{_LABEL_WIDTH}" y="24" font-weight="bold">{title}</text>',
    ]
    for row_number, (label, value) in enumerate(sorted(value_by_label.items(), key=lambda item: -item[1]), 1):
        top = _ROW_HEIGHT * row_number + 8
        bar_width = round(_MAX_BAR_WIDTH * value / max(value_by_label.values()))
        colour = _HIGHLIGHT_COLOUR if label.startswith("wirescreen") else _BASELINE_COLOUR
        elements += [
            f'<text x="{_LABEL_WIDTH - 10}" y="{top + 16}" text-anchor="end">{label}</text>',
            f'<rect x="{_LABEL_WIDTH}" y="{top}" width="{bar_width}" height="22" rx="3" fill="{colour}"/>',
            f'<text x="{_LABEL_WIDTH + bar_width + 8}" y="{top + 16}">{value:,.0f}</text>',
        ]
    return "\n".join([*elements, "</svg>\n"])
