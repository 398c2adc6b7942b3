"""The shipped models, each with a card."""
