"""The page on which a font library is labelled."""
