"""Reading fonts, appending glyphs to them, and proving that nothing old changed."""
