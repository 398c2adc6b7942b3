"""The HTTP API and the analyst's page."""
