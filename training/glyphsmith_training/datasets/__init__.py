"""Folders of fonts in, shards of rendered glyphs out."""
