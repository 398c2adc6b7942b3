"""Scoring of aligned names."""
