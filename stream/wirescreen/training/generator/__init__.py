"""Generates labelled wire text."""
