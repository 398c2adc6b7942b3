"""Extracts relations, and classifies purpose and sentiment."""
