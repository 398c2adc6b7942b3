"""Parses SWIFT MT messages."""
