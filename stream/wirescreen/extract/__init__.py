"""Extracts entities, identifiers, relations and purpose from payment text."""
