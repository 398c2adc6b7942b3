"""The demo: the worker on an embedded broker, with generated payments as input."""
