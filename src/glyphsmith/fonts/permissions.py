"""The user's overrides of a font's refusals. Clients import this, so it imports nothing heavy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Permissions:
    """What only the user can vouch for."""

    # --may-modify: they have the right to change a font that is marked as restricted.
    may_modify: bool = False
    # --trust-letters: the glyphs on A to Z are letters, whatever they look like.
    trust_letters: bool = False
    # --replace-placeholders: characters that share a placeholder count as missing.
    replace_placeholders: bool = False
