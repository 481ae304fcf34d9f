"""Measuring a model as section 4.2 of the MX-Font paper does, and the paper's analyses."""
