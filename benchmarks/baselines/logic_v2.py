"""Scores names with OpenSanctions' logic-v2. It needs `nomenklatura`, so it runs in a separate environment.

Each input line is `[type, name, [[type, names], ...]]`, and its output line contains a score for each candidate.
"""

import json
import sys

from followthemoney import ValueEntity
from nomenklatura.matching import LogicV2

_SCHEMAS = {"person": "Person", "organisation": "Company", "organization": "Company", "vessel": "Vessel"}


def _create_entity(entry_type: str, names: list[str]) -> ValueEntity:
    schema = _SCHEMAS.get(entry_type, "Airplane" if entry_type == "aircraft" else "LegalEntity")
    return ValueEntity.from_dict(
        {"id": f"e{hash((entry_type, *names))}", "schema": schema, "properties": {"name": names}}
    )


if __name__ == "__main__":
    config = LogicV2.default_config()
    for line in sys.stdin:
        entry_type, name, candidates = json.loads(line)
        query = _create_entity(entry_type, [name])
        print(
            json.dumps([LogicV2.compare(query, _create_entity(*candidate), config).score for candidate in candidates])
        )
