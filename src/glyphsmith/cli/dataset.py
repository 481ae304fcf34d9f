"""`glyphsmith dataset`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from glyphsmith.cli.progress import progress_bar

app = typer.Typer(help="Prepare training data.", no_args_is_help=True)


@app.command()
def build(
    folders: Annotated[list[Path], typer.Argument(help="Folders of fonts, searched in depth.")],
    output: Annotated[str, typer.Option("-o", "--output", help="A folder or an s3:// prefix.")],
    glyphs: Annotated[int, typer.Option(min=5, help="Most glyphs per face and script.")] = 600,
    faces_per_family: Annotated[int, typer.Option(min=1, help="Most faces per script.")] = 6,
    test_share: Annotated[float, typer.Option(min=0, max=1, help="Families held out.")] = 0.08,
    permissive_only: Annotated[
        bool, typer.Option("--permissive-only", help="Keep only OFL and permissive licences.")
    ] = False,
) -> None:
    """Render folders of fonts into glyph shards with a manifest."""
    from glyphsmith.storage import open_store
    from glyphsmith_training.datasets.builder import BuildConfig, build_dataset

    config = BuildConfig(glyphs, faces_per_family, test_share, permissive_only)
    with progress_bar() as progress:
        manifest = build_dataset(folders, open_store(output), config, progress)
    for script, faces in Counter(shard.script for shard in manifest.shards).items():
        count = sum(len(shard.chars) for shard in manifest.shards if shard.script is script)
        print(f"{script}: {count:,} glyphs from {faces:,} faces")
    print(f"Left out: {len(manifest.rejected):,}. The manifest gives each reason.")
