"""Whether a drawing is still the character that it should be."""
