"""The `glyphsmith` command."""
