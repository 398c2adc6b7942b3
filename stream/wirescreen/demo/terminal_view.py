"""Renders the demo's live view and final summary for a terminal."""

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from wirescreen.demo.statistics import DemoStatistics
from wirescreen.events import Alert
from wirescreen.terminal_escaping import escape_for_terminal

_DECISION_COLOURS = {"clear": "green", "review": "yellow", "block": "red"}
_RESERVED_LINE_COUNT = 9  # the summary panel, the borders and a margin
_LINES_PER_ALERT = 2


def render_live_view(statistics: DemoStatistics, page_url: str, terminal_height: int) -> RenderableType:
    """Render the throughput, the latency, and as many recent alerts as fit in `terminal_height` lines."""
    performance = statistics.compute_performance()
    performance_line = (
        f"[b]{performance.results_per_second:,.0f}[/] payments/s   "
        f"latency [b]{performance.median_latency_seconds * 1e3:.0f}[/] ms, "
        f"p99 [b]{performance.p99_latency_seconds * 1e3:.0f}[/] ms"
    )
    decision_line = "   ".join(
        f"[{colour}]{statistics.decision_counts[decision]:,} {decision}[/]"
        for decision, colour in _DECISION_COLOURS.items()
    )
    summary = f"{performance_line}\n{decision_line}   {statistics.dead_letter_count:,} dead letters"
    alert_table = Table.grid(padding=(0, 1), expand=True)
    alert_table.add_column(width=6)
    alert_table.add_column(ratio=1, no_wrap=True, overflow="ellipsis")
    max_alert_count = max((terminal_height - _RESERVED_LINE_COUNT) // _LINES_PER_ALERT, 1)
    for alert in list(statistics.recent_alerts)[:max_alert_count]:
        alert_table.add_row(Text(alert.decision, f"bold {_DECISION_COLOURS[alert.decision]}"), _render_alert(alert))
    return Group(
        Panel(summary, title="wirescreen demo", subtitle=f"{page_url}   Ctrl-C stops"),
        Panel(alert_table, title="latest alerts"),
    )


def render_summary(statistics: DemoStatistics) -> RenderableType:
    """Render the number of payments sent, and the counts read from the output topics."""
    rows = {"payments sent": statistics.sent_count, "results": statistics.decision_counts.total()}
    rows |= {f"  {decision}": statistics.decision_counts[decision] for decision in _DECISION_COLOURS}
    rows |= {f"{kind} alerts": statistics.alert_counts[kind] for kind in ("payment", "behaviour")}
    rows |= {"dead letters": statistics.dead_letter_count}
    return "\n".join(f"{label:<18}{count:>9}" for label, count in rows.items())


def _render_alert(alert: Alert) -> RenderableType:
    """Render two lines: the text that triggered the alert, and the reason."""
    if alert.matches:
        match = alert.matches[0]
        field_text = _find_field_text(alert, match.field)
        if field_text is None:
            trigger_text = Text(escape_for_terminal(match.text), "bold reverse")
        else:
            trigger_text = Text(escape_for_terminal(field_text))
            trigger_text.stylize("bold reverse", match.start, match.end)
        reason = f"{match.field} matches {match.name} ({match.list}, {match.score:.2f})"
    else:
        trigger_text = Text(escape_for_terminal(alert.text or f"{len(alert.payment_ids)} payments"))
        reason = next((f"{finding.rule}: {finding.reason}" for finding in alert.findings if finding.action), "")
    return Group(trigger_text, Text(escape_for_terminal(reason), "dim"))


def _find_field_text(alert: Alert, field_path: str) -> str | None:
    """Return the text at `field_path`, or None if that is not a plain attribute path, as for an unmapped field."""
    value: object = alert
    for attribute_name in field_path.split("."):
        value = getattr(value, attribute_name, None)
    return value if isinstance(value, str) else None
