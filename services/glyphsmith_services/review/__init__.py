"""A local page on which a designer judges the new glyphs. It needs no Ray and no extras."""
