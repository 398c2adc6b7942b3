"""Trains the relation, purpose and sentiment models."""
