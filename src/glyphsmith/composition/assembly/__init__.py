"""Letters that the font lacks, cut and joined from the strokes of those that it has."""
