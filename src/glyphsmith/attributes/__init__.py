"""Weight, width, slant, contrast and serifs: measuring them, and redrawing a style with others."""
