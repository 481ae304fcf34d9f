"""When the networks may work in bfloat16."""

from functools import cache

import torch


@cache
def has_bf16(device: torch.device | str) -> bool:
    """In hardware: emulated, it is slower than float32."""
    if torch.device(device).type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("amx_bf16", "avx512_bf16"))


def quickest(device: torch.device) -> torch.autocast:
    """For drawing and tuning. A GPU is not what they wait for, so it stays in float32."""
    return torch.autocast("cpu", torch.bfloat16, device.type == "cpu" and has_bf16(device))
