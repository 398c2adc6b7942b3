"""Logs, metrics and the self-check."""
