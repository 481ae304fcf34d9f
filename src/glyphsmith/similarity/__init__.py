"""How alike two styles are, and the nearest fonts of a library."""
