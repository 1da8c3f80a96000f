"""Matrix products in the narrowest type that this processor is quick at."""

import os

import torch
from llvmlite.binding import get_host_cpu_features
from torch import Tensor

from chempipe.network.kernels.activations import STATE_STEPS

# CHEMPIPE_FP32=1 acts as a processor with neither instruction set does.
_FEATURES = {} if os.environ.get("CHEMPIPE_FP32") == "1" else get_host_cpu_features()
HAS_BF16 = bool(_FEATURES.get("avx512bf16"))
HAS_INT8 = bool(_FEATURES.get("avx512vnni"))


class StateProduct:
    """Multiplies int8 states by weights rounded to int8, exactly on every processor."""

    def __init__(self, weight: Tensor) -> None:
        """weight: [outputs, inputs]."""
        step = weight.abs().amax(1).clamp(min=1e-12) / 127
        rounded = (weight / step[:, None]).round().T.contiguous()
        self._weight = rounded.to(torch.int8) if HAS_INT8 else rounded
        self.scale = (step / STATE_STEPS).numpy()  # from a product's units to real ones

    def __call__(self, states: Tensor, out: Tensor) -> None:
        """states: int8 [rows, inputs]; out: int32 [rows, outputs]."""
        if HAS_INT8:
            torch._int_mm(states, self._weight, out=out)
        else:
            out.copy_(states.float() @ self._weight)
