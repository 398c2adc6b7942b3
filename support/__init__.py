"""Harnesses and evaluation helpers that the tests and the benchmarks share."""
