"""Training picks bfloat16 only where the hardware has it."""

from types import SimpleNamespace

import pytest
import torch

from ladderproof.training.optimiser import best_device


@pytest.mark.parametrize(("major", "has_it"), [(7, False), (8, True)], ids=["Turing", "Ampere"])
def test_a_gpu_that_only_emulates_bfloat16_trains_in_float32(monkeypatch, major, has_it):
    """PyTorch's own check runs, on a stand-in for a GPU that can emulate."""
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: SimpleNamespace(major=major))
    monkeypatch.setattr(torch.cuda, "_check_bf16_tensor_supported", lambda _: True)
    assert torch.cuda.is_bf16_supported()
    assert best_device() == ("cuda", has_it)
