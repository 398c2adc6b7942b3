"""The stream worker: its agents, their commit loop, and the dead-letter and reconciliation tools."""
