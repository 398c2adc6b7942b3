"""Measures the recall of a screener on manipulations of its own lists, and its false alerts on innocent names."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import Any

from msgspec import Struct

from wirescreen.analysis.name_manipulation import MANIPULATION_KINDS, ManipulatedName, generate_manipulated_names
from wirescreen.errors import Rejected
from wirescreen.events import Match, Result, Versions
from wirescreen.screener import Screener

_BATCH_SIZE = 500
_Z_95 = 1.96  # the standard normal quantile of a two-sided 95% interval


class Rate(Struct):
    """A proportion, with its 95% Wilson interval. Without a sample, `value` is None."""

    count: int
    total: int
    value: float | None
    low: float
    high: float


class Miss(Struct):
    """A manipulated name that did not match its entry."""

    text: str
    list: str
    entry_id: str
    name: str
    decision: str  # not `clear` if the name alerted for another entry or rule


class KindReport(Struct):
    """The recall on one kind of manipulation."""

    kind: str
    recall: Rate
    misses: list[Miss]


class FalseAlert(Struct):
    """An innocent name, and its best match."""

    text: str
    list: str
    entry_id: str
    name: str
    score: float


class ValidationReport(Struct):
    """The outcome of `validate_lists`. The field names are printed as JSON."""

    versions: Versions
    seed: int
    sample_size: int
    recall: Rate  # over all kinds but `unchanged`
    kinds: list[KindReport]
    false_alert_rate: Rate | None  # None without innocent names
    false_alerts: list[FalseAlert]


def validate_lists(
    screener: Screener, *, sample_size: int, seed: int, innocent_names: Sequence[str] = ()
) -> ValidationReport:
    """Screen up to `sample_size` names of each kind, and `innocent_names`. Suppressed matches count as matches."""
    entries_by_list = {edition.name: edition.read_entries() for edition in screener.policy.list_manager.editions}
    names_by_kind: defaultdict[str, list[ManipulatedName]] = defaultdict(list)
    for name in generate_manipulated_names(entries_by_list, sample_size, seed):
        names_by_kind[name.kind].append(name)
    kind_reports = [_measure_recall(screener, kind, names_by_kind[kind]) for kind in MANIPULATION_KINDS]
    rates = [report.recall for report in kind_reports if report.kind != "unchanged"]
    false_alerts = _find_false_alerts(screener, innocent_names)
    return ValidationReport(
        versions=screener.versions,
        seed=seed,
        sample_size=sample_size,
        recall=_compute_rate(sum(rate.count for rate in rates), sum(rate.total for rate in rates)),
        kinds=kind_reports,
        false_alert_rate=_compute_rate(len(false_alerts), len(innocent_names)) if innocent_names else None,
        false_alerts=false_alerts,
    )


def format_validation_lines(report: ValidationReport, max_examples: int) -> Iterator[str]:
    """Yield the report as text, with at most `max_examples` misses of each kind, and as many false alerts."""
    list_labels = ", ".join(f"{name}@{version}" for name, version in report.versions.lists.items())
    yield f"{list_labels}: threshold {report.versions.threshold}, seed {report.seed}, sample {report.sample_size:,}"
    yield ""
    yield f"{'Kind':<20}{'Matched':>8}{'Of':>8}{'Rate':>9}  95% interval"
    for kind_report in report.kinds:
        yield _format_rate(kind_report.kind, kind_report.recall)
    yield _format_rate("all manipulations", report.recall)
    if report.false_alert_rate:
        yield _format_rate("innocent names", report.false_alert_rate)
    miss_lines = [
        f"  {kind_report.kind}: {miss.text!r} for {miss.name} ({miss.list} {miss.entry_id}), decision {miss.decision}"
        for kind_report in report.kinds
        for miss in kind_report.misses[:max_examples]
    ]
    false_alert_lines = [
        f"  {alert.text!r} matches {alert.name} ({alert.list} {alert.entry_id}), {alert.score:.2f}"
        for alert in report.false_alerts[:max_examples]
    ]
    for heading, lines in (("Examples of misses", miss_lines), ("Examples of false alerts", false_alert_lines)):
        if lines:
            yield from ("", heading, *lines)


def _measure_recall(screener: Screener, kind: str, names: list[ManipulatedName]) -> KindReport:
    payments = ({"text": name.text} if name.field == "text" else {"creditor": {"name": name.text}} for name in names)
    misses = [
        Miss(name.text, name.list_name, name.entry_id, name.listed_name, result.decision if result else "rejected")
        for name, result in zip(names, _screen_payments(screener, payments), strict=True)
        if not any((match.list, match.entry_id) == (name.list_name, name.entry_id) for match in _get_matches(result))
    ]
    return KindReport(kind, _compute_rate(len(names) - len(misses), len(names)), misses)


def _find_false_alerts(screener: Screener, names: Sequence[str]) -> list[FalseAlert]:
    results = _screen_payments(screener, ({"creditor": {"name": name}} for name in names))
    false_alerts = []
    for name, result in zip(names, results, strict=True):
        if match := max(_get_matches(result), key=lambda match: match.score, default=None):
            # The result's copy of the name has its card numbers masked.
            text = result.payment.creditor.name if result and result.payment.creditor else None
            false_alerts.append(FalseAlert(text or name, match.list, match.entry_id, match.name, match.score))
    return sorted(false_alerts, key=lambda alert: -alert.score)


def _screen_payments(screener: Screener, payments: Iterable[dict[str, Any]]) -> Iterator[Result | None]:
    """Yield a result for each payment, or None if it is rejected."""
    for batch in batched(payments, _BATCH_SIZE, strict=False):
        try:
            yield from screener.screen_batch(batch)
        except Rejected:
            if len(batch) == 1:
                yield None
            else:
                yield from (result for payment in batch for result in _screen_payments(screener, [payment]))


def _get_matches(result: Result | None) -> list[Match]:
    return [*result.matches, *(suppressed.match for suppressed in result.suppressed)] if result else []


def _compute_rate(count: int, total: int) -> Rate:
    if not total:
        return Rate(0, 0, None, 0, 1)
    denominator = total + _Z_95**2
    centre = (count + _Z_95**2 / 2) / denominator
    margin = _Z_95 * math.sqrt(count * (total - count) / total + _Z_95**2 / 4) / denominator
    return Rate(count, total, round(count / total, 6), round(abs(centre - margin), 6), round(centre + margin, 6))


def _format_rate(label: str, rate: Rate) -> str:
    if rate.value is None:
        return f"{label:<20}  applies to no listed name"
    return f"{label:<20}{rate.count:>8,}{rate.total:>8,}{rate.value:>9.2%}  {rate.low:.1%} to {rate.high:.1%}"
