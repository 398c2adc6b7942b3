"""One module per `wirescreen` command, each with a Typer `app`.

`--help` imports all of these modules, so they import the pipeline inside their functions.
"""
