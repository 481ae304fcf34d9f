"""What both presets' networks share: their weights as bytes."""

from typing import Self

import safetensors.torch
import torch
from torch import nn

from glyphsmith.errors import ModelError
from glyphsmith.model.config import NetworkConfig, PublishedConfig


class Network(nn.Module):
    config: NetworkConfig | PublishedConfig

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def weights(self) -> bytes:
        tensors = {name: value.cpu().contiguous() for name, value in self.state_dict().items()}
        return safetensors.torch.save(tensors)

    def with_weights(self, weights: bytes) -> Self:
        """Every tensor must be there, of the right size: random weights are never served."""
        try:
            self.load_state_dict(safetensors.torch.load(weights))
        except (RuntimeError, safetensors.SafetensorError) as error:
            cause = " ".join(str(error).split())[:200]
            raise ModelError(f"the weights do not fit the network: {cause}") from error
        if not all(parameter.isfinite().all() for parameter in self.parameters()):
            raise ModelError("the weights hold values that are not numbers")
        return self.eval()
