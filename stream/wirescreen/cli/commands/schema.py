"""`wirescreen schema`: print the JSON Schema of an event type."""

import json
from enum import StrEnum
from typing import Annotated

import typer

from wirescreen.json_schemas import EVENT_TYPES, build_json_schema

app = typer.Typer()
SchemaName = StrEnum("SchemaName", list(EVENT_TYPES))  # type: ignore[misc]


@app.command("schema")
def print_schema(schema_name: Annotated[SchemaName, typer.Argument(metavar="TYPE", help="The event type.")]) -> None:
    """Print the JSON Schema of a payment, a result or an alert."""
    print(json.dumps(build_json_schema(schema_name.value), indent=2))
