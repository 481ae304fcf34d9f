"""`glyphsmith review`."""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import typer

from glyphsmith import api
from glyphsmith.cli import options
from glyphsmith.cli.progress import progress_bar
from glyphsmith.cli.text import printable


def review(
    font: options.Font,
    output: Annotated[Path, typer.Option("-o", "--output", help="Where the page saves the font.")],
    chars: options.Chars = None,
    chars_file: options.CharsFiles = None,
    charset: options.Charsets = None,
    lang: options.Languages = None,
    tune: options.Tuning = "auto",
    model: options.Model = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 0,
    face: options.Face = None,
    instance: options.Instance = None,
    symbol_map: options.SymbolMap = None,
    family: options.Family = None,
    may_modify: options.MayModify = False,
    trust_letters: options.TrustLetters = False,
    replace_placeholders: options.ReplacePlaceholders = False,
) -> None:
    """Complete a font, then accept, reject or redraw each new glyph on a local page.

    Decisions are kept in OUTPUT.review, and the same command takes them up again.
    """
    from glyphsmith.completion.options import Options
    from glyphsmith.completion.original import Original
    from glyphsmith.fonts.permissions import Permissions
    from glyphsmith_services.pages.loopback import LoopbackServer
    from glyphsmith_services.review.calls import offer_review
    from glyphsmith_services.review.session import Assignment, open_review

    wanted = Options.of(
        selection=api.select(chars or (), chars_file or (), charset or (), lang or ()),
        tune=options.parse_tune(tune),
        permissions=Permissions(may_modify, trust_letters, replace_placeholders),
        family=family,
    )
    inputs = tuple(filter(None, [*(chars_file or ()), symbol_map]))
    assignment = Assignment(
        Original(font, face, instance, symbol_map), output, wanted, model, inputs
    )
    with LoopbackServer(port) as server, ExitStack() as stack:
        with progress_bar() as progress:
            sitting = stack.enter_context(open_review(assignment, progress))
        offer_review(server, sitting)
        with suppress(KeyboardInterrupt):
            print(f"Review {len(sitting.confidence):,} glyphs at {server.url}")
            print("Ctrl+C stops. Each decision is kept as you make it.", flush=True)
            server.serve_forever()
    if sitting.is_saved:
        print(printable(f"Wrote {output}"))
    else:
        print(printable(f"To write {output} with these decisions, run this again and press S."))
