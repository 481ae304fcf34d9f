"""Completes a whole library of fonts on Ray."""
