"""Offline analysis of past payments: backtests and lookbacks."""
