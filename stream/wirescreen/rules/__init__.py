"""Payment rules: evaluates the outputs of the screening stages into findings and decisions."""
