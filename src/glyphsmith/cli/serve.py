"""`glyphsmith serve`."""

import signal
from pathlib import Path
from typing import Annotated, Literal

import typer

from glyphsmith.cli import options
from glyphsmith.cluster import LOOPBACK

Device = Annotated[Literal["cpu", "cuda"] | None, typer.Option(help="Where the model runs.")]
_HOME = Path(typer.get_app_dir("glyphsmith"))


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 50051,
    host: Annotated[str, typer.Option(help="Beyond loopback, set GLYPHSMITH_TOKEN.")] = LOOPBACK,
    store: Annotated[
        str, typer.Option(envvar="GLYPHSMITH_STORE", help="A folder or an s3:// prefix.")
    ] = str(_HOME / "store"),
    model: options.Model = None,
    device: Device = None,
    metrics_port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="For Prometheus, on loopback.")
    ] = None,
    logs: Annotated[Path, typer.Option(help="The folder for JSON logs.")] = _HOME / "logs",
    config: Annotated[Path | None, typer.Option(help="A Ray Serve config, to scale it.")] = None,
) -> None:
    """Run the gRPC services on this machine, until interrupted."""
    from glyphsmith_services.serving.embedded import serving
    from glyphsmith_services.serving.settings import Settings

    settings = Settings.load(
        store=store, grpc_host=LOOPBACK if host == "localhost" else host, model=model, device=device
    )
    with serving(settings, port, metrics_port, logs.expanduser().resolve(), config) as address:
        print(f"Serving on {address}, with the store in {store} and logs in {logs}", flush=True)
        while True:
            signal.pause()
