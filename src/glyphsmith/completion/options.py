"""Everything about a completion that can change its result, apart from the font and the model."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from glyphsmith.charsets.selection import Selection
from glyphsmith.errors import InputError
from glyphsmith.fonts.permissions import Permissions

MOST_TUNING_STEPS = 20_000
_TUNE_RULE = f"give auto, off, or a number of steps up to {MOST_TUNING_STEPS:,}"


class Options(BaseModel, frozen=True, extra="forbid"):
    selection: Selection = Selection()
    tune: Literal["auto", "off"] | Annotated[int, Field(ge=0, le=MOST_TUNING_STEPS)] = "auto"
    permissions: Permissions = Permissions()
    # The result's name. Without one it keeps its own, unless the licence reserves that.
    family: str | None = None

    @classmethod
    def of(cls, **fields: Any) -> "Options":
        """Like the constructor, but a bad value is an InputError."""
        try:
            return cls(**fields)
        except ValidationError as error:
            first = error.errors()[0]
            name = first["loc"][0]
            rule = _TUNE_RULE if name == "tune" else first["msg"]
            raise InputError(f"{first['input']!r} is no value for {name}: {rule}") from error
