"""Builds models and gazetteers. No runtime module imports this package."""
