"""New syllables and ideographs, put together from parts of the font's own glyphs."""
