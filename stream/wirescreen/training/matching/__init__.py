"""Fitting of the name score: the spelling model and the penalty weights."""
