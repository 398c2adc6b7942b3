"""Retrieval and alignment of candidate names."""
