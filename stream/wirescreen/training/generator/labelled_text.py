"""Labelled text, and the marked strings that it is parsed from.

In a marked string, private-use characters (markers) delimit each entity. Truncation, case changes and whitespace
changes preserve the markers, so offsets are computed only once, on the final string.
"""

import re
from typing import NamedTuple

START_MARKERS = {"PER": "\ue000", "ORG": "\ue001", "LOC": "\ue002"}
END_MARKER = "\ue003"
ALL_MARKERS = "".join(START_MARKERS.values()) + END_MARKER
ENTITY_TYPE_BY_INITIAL = {entity_type[0]: entity_type for entity_type in START_MARKERS}

MARKED_ENTITY_PATTERN = re.compile(f"([{''.join(START_MARKERS.values())}])([^{END_MARKER}]*){END_MARKER}")
_ENTITY_TYPE_BY_MARKER = {marker: entity_type for entity_type, marker in START_MARKERS.items()}
_MARKER_PATTERN = re.compile(f"[{ALL_MARKERS}]")
_BRACKETED_ENTITY_PATTERN = re.compile(r"\[([POL]) ([^\]]+)\]")
_MARKERS_PER_ENTITY = 2
_EDGE_CHARACTERS = " \n,-/&(+*:"  # truncation can leave these at either end of a name; spans exclude them


class LabelledSpan(NamedTuple):
    """An entity: code-point offsets (`end` is exclusive) and a type of `PER`, `ORG` or `LOC`."""

    start: int
    end: int
    type: str


class LabelledText(NamedTuple):
    """A text and its entities, which are sorted and do not overlap."""

    text: str
    entities: list[LabelledSpan]


def mark_entity(text: str, entity_type: str) -> str:
    """Mark `text` as one entity. Nested markers are removed: a place or person in a company's name is part of it."""
    return START_MARKERS[entity_type] + strip_markers(text) + END_MARKER


def strip_markers(marked_text: str) -> str:
    """Return `marked_text` without its markers."""
    return _MARKER_PATTERN.sub("", marked_text)


def parse_marked_text(marked_text: str) -> LabelledText:
    """Convert the markers of `marked_text` to spans. An entity that contains no letter is dropped."""
    entities = []
    for entity_index, match in enumerate(MARKED_ENTITY_PATTERN.finditer(marked_text)):
        start_marker, entity_text = match.groups()
        if any(map(str.isalpha, entity_text)):
            offset = match.start() - _MARKERS_PER_ENTITY * entity_index
            start = offset + len(entity_text) - len(entity_text.lstrip(_EDGE_CHARACTERS))
            end = offset + len(entity_text.rstrip(_EDGE_CHARACTERS))
            entities.append(LabelledSpan(start, end, _ENTITY_TYPE_BY_MARKER[start_marker]))
    return LabelledText(strip_markers(marked_text), entities)


def parse_bracketed_text(line: str) -> LabelledText:
    """Parse a line such as `rent to [P Ana Ruiz], [L Vigo]`."""
    marked_text = _BRACKETED_ENTITY_PATTERN.sub(
        lambda match: mark_entity(match[2], ENTITY_TYPE_BY_INITIAL[match[1]]), line
    )
    return parse_marked_text(marked_text)
