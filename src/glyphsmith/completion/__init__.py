"""The path from a font that lacks characters to one that has them."""
