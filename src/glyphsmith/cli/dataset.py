"""`glyphsmith dataset`."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from glyphsmith.cli.curate import Library, print_standing
from glyphsmith.cli.progress import progress_bar

app = typer.Typer(help="Prepare training data.", no_args_is_help=True)
_Ray = Annotated[
    bool, typer.Option("--ray", help="Work on an embedded Ray, not on plain processes.")
]
_Address = Annotated[str | None, typer.Option(help="A Ray cluster whose nodes can read the fonts.")]


@app.command()
def scan(
    folders: Annotated[list[Path], typer.Argument(help="Folders of fonts, searched in depth.")],
    output: Annotated[Path, typer.Option("-o", "--output", help="The library to make or add to.")],
    ray: _Ray = False,
    address: _Address = None,
) -> None:
    """Check and score folders of fonts, into a library that `glyphsmith curate` labels."""
    from glyphsmith_training.curation import scanning
    from glyphsmith_training.curation.library import open_library
    from glyphsmith_training.datasets.provenance import check_folders
    from glyphsmith_training.datasets.workers import workers

    check_folders(folders)
    with open_library(output, create=True) as library:
        with workers(ray, address) as pool, progress_bar() as progress:
            scanning.scan(folders, library, pool, progress)
        print_standing(library)


@app.command(name="list")
def list_faces(folder: Library) -> None:
    """Print a library's faces as JSON lines: verdicts, faults, and tags with who made each."""
    from glyphsmith_training.curation.library import open_library
    from glyphsmith_training.curation.standing import records

    with open_library(folder) as library:
        for record in records(library):
            print(json.dumps(record))


@app.command()
def build(
    folders: Annotated[list[Path], typer.Argument(help="Folders of fonts, or one library.")],
    output: Annotated[str, typer.Option("-o", "--output", help="A folder or an s3:// prefix.")],
    glyphs: Annotated[int, typer.Option(min=5, help="Most glyphs per face and script.")] = 600,
    faces_per_family: Annotated[int, typer.Option(min=1, help="Most faces per script.")] = 6,
    test_share: Annotated[float, typer.Option(min=0, max=1, help="Families held out.")] = 0.08,
    permissive_only: Annotated[
        bool, typer.Option("--permissive-only", help="Keep only OFL and permissive licences.")
    ] = False,
    diacritics_only: Annotated[
        bool, typer.Option("--diacritics-only", help="Keep only Latin that has áčĎçÅåèÍ.")
    ] = False,
    small_caps: Annotated[bool, typer.Option("--small-caps", help="Keep small capitals.")] = False,
    tag: Annotated[list[str] | None, typer.Option(help="Keep only faces with this tag.")] = None,
    without_tag: Annotated[list[str] | None, typer.Option(help="Leave out this tag.")] = None,
    balance: Annotated[
        list[str] | None, typer.Option(help="Repeat it, to keep as many faces of each tag.")
    ] = None,
    ray: _Ray = False,
    address: _Address = None,
) -> None:
    """Render the usable faces into glyph shards with a manifest."""
    from glyphsmith.storage import open_store
    from glyphsmith_training.curation.labels import tag_name
    from glyphsmith_training.datasets.builder import BuildConfig, build_dataset
    from glyphsmith_training.datasets.selection import Criteria
    from glyphsmith_training.datasets.workers import workers

    tags = (tuple(map(tag_name, names or ())) for names in (tag, without_tag, balance))
    criteria = Criteria(faces_per_family, permissive_only, diacritics_only, small_caps, *tags)
    store, config = open_store(output), BuildConfig(glyphs, test_share, criteria)
    with workers(ray, address) as pool, progress_bar() as progress:
        manifest = build_dataset(folders, store, config, progress, pool)
    for script, faces in Counter(shard.script for shard in manifest.shards).items():
        shards = [shard for shard in manifest.shards if shard.script is script]
        count, held = sum(len(s.chars) for s in shards), sum(s.split == "test" for s in shards)
        print(f"{script}: {count:,} glyphs from {faces:,} faces, {held:,} of them held out")
    print(f"Left out: {len(manifest.rejected):,}. The manifest gives each reason.")
