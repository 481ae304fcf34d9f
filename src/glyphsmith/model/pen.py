"""The part of the model that is tuned to one font: the restyler, with an input for recalled ink."""

import copy

from torch import Tensor, nn

from glyphsmith.model.network import Restyler, zeroed
from glyphsmith.model.precision import quickest


class Pen(nn.Module):
    def __init__(self, restyler: Restyler) -> None:
        super().__init__()
        self.restyler = copy.deepcopy(restyler)
        # Tells the restyler where the draft left the source, so that it can choose between them.
        self.doubt = zeroed(copy.deepcopy(restyler.stem.get_submodule("0")))

    def forward(self, warped: Tensor, hint: Tensor, context: Tensor, style: Tensor) -> Tensor:
        """Ink logits. The draft is `warped + hint`."""
        device = context.device
        with quickest(device):
            draft, doubt = (warped + hint).to(device), self.doubt(hint.to(device))
            logits: Tensor = self.restyler(draft, context.float(), style, doubt)
        return logits.cpu()
