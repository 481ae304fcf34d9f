"""Writes the Python stubs: `python protos/generate.py [FOLDER]`, into src/ by default."""

import subprocess
import sys
import sysconfig
from pathlib import Path

PROTOS = Path(__file__).parent


def generate(folder: Path) -> None:
    plugins = Path(sysconfig.get_path("scripts"))
    subprocess.run(
        [
            *(sys.executable, "-m", "grpc_tools.protoc", f"--proto_path={PROTOS}"),
            *(f"--plugin={plugins / f'protoc-gen-{name}'}" for name in ("mypy", "mypy_grpc")),
            *(f"--{name}_out={folder}" for name in ("python", "grpc_python", "mypy", "mypy_grpc")),
            *sorted(PROTOS.rglob("*.proto")),
        ],
        check=True,
    )
    # That file declares no service.
    for unused in folder.glob("glyphsmith/v1/common_pb2_grpc.*"):
        unused.unlink()


if __name__ == "__main__":
    generate(Path(sys.argv[1]) if sys.argv[1:] else PROTOS.parent / "src")
