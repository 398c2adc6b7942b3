"""Sanctions and in-house lists: entries, loaders and refresh."""
