"""The networks that can be trained, and the variants that the paper's analyses compare."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from glyphsmith.errors import InputError
from glyphsmith.model.config import NetworkConfig, PublishedConfig, compact, tiny

PresetName = Literal["compact", "tiny", "paper", "paper-tiny"]
VariantName = Literal[
    "full", "one-expert", "character-labels", "no-independence", "no-entropy", "no-classifiers"
]


class Preset(NamedTuple):
    network: NetworkConfig | PublishedConfig
    steps: int
    fonts_per_batch: int
    learning_rate: float


PRESETS: dict[PresetName, Preset] = {
    "compact": Preset(compact(), 12_000, 4, 0.0015),
    "tiny": Preset(tiny(), 12_000, 4, 0.0015),
    "paper": Preset(PublishedConfig(), 650_000, 8, 0.0002),
    "paper-tiny": Preset(PublishedConfig(experts=2, width=2), 650_000, 8, 0.0002),
}


def choose_preset(
    asked: PresetName | None, start: NetworkConfig | PublishedConfig | None
) -> PresetName:
    """`start` is the network of the model that the run starts from."""
    name = asked or ("paper" if isinstance(start, PublishedConfig) else "compact")
    if start and type(start) is not type(PRESETS[name].network):
        raise InputError(f"the model to start from is not of the {name} preset's design")
    return name


@dataclass(frozen=True)
class Variant:
    title: str
    one_expert: bool = False
    character_labels: bool = False
    dropped_losses: tuple[str, ...] = ()

    def network(self, config: NetworkConfig | PublishedConfig) -> NetworkConfig | PublishedConfig:
        if not self.one_expert:
            return config
        if isinstance(config, PublishedConfig):
            return replace(config, experts=1)
        # The heads' widths follow the experts' total, so that is kept.
        return replace(config, experts=1, expert_width=config.experts * config.expert_width)


_NO_ENTROPY = ("factor_hsic", "style_entropy", "content_entropy")
# The paper's Tables 2 and 3, then the rows of Table 4, each of which drops more than the last.
VARIANTS: dict[VariantName, Variant] = {
    "full": Variant("Six experts, every loss"),
    "one-expert": Variant("One expert", one_expert=True),
    "character-labels": Variant("Character labels", character_labels=True),
    "no-independence": Variant("No style-content HSIC", dropped_losses=("factor_hsic",)),
    "no-entropy": Variant("Nor entropy terms", dropped_losses=_NO_ENTROPY),
    "no-classifiers": Variant(
        "Nor classifiers",
        dropped_losses=(*_NO_ENTROPY, "font", "component", "drawn_font", "drawn_component"),
    ),
}
