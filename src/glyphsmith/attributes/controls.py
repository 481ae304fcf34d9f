"""The attributes that a style can be steered by, on the scales that `measuring` reports."""

from dataclasses import asdict, dataclass

from glyphsmith.errors import InputError

RANGES = {"weight": (100, 900), "width": (50, 200), "slant": (-20, 30), "contrast": (1, 8)}


@dataclass(frozen=True)
class Controls:
    """What is None stays as the style has it."""

    weight: float | None = None
    width: float | None = None
    slant: float | None = None
    contrast: float | None = None

    def __post_init__(self) -> None:
        for name, value in self.given.items():
            least, most = RANGES[name]
            if not least <= value <= most:
                raise InputError(f"{name} goes from {least} to {most}, so it cannot be {value:g}")

    @property
    def given(self) -> dict[str, float]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def __bool__(self) -> bool:
        return bool(self.given)
