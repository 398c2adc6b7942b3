"""Finds identifiers in text, and validates them by a checksum or a cue word."""
