"""From a folder of raw fonts to faces worth training on, with few labels.

The methods are those of Kolář, "Computer Vision with Active Learning" (2020), chapter 3.
"""
