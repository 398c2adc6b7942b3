"""Behaviour rules: detects patterns across the payments of an account."""
