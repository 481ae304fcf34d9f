from itertools import combinations, product

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from glyphsmith_training.loop import prepare
from glyphsmith_training.losses import allocate, certainty, hsic
from tests.support.runs import job


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(1, 4), st.integers(1, 4), st.integers(0, 999))
def test_allocation_equals_brute_force(experts, parts, seed):
    p = np.random.default_rng(seed).random((experts, parts))
    best = max(
        sum(p[pair] for pair in pairs)
        for pairs in combinations(product(range(experts), range(parts)), max(experts, parts))
        if len({i for i, _ in pairs}) == experts and len({j for _, j in pairs}) == parts
    )
    chosen = allocate(p)
    assert chosen.sum() == max(experts, parts)
    assert chosen.any(0).all() and chosen.any(1).all()
    assert p[chosen].sum() == pytest.approx(best)


def test_hsic_tells_dependence_at_any_scale():
    x, other = torch.randn(2, 200, 1, 4, generator=torch.Generator().manual_seed(0))
    assert abs(hsic(x, other)) < 0.05 * hsic(x, x.square())
    assert hsic(1000 * x, x).item() == pytest.approx(hsic(x, x).item(), rel=1e-3)


def test_hsic_stays_in_float32_under_autocast():
    x = torch.randn(20, 2, 4, generator=torch.Generator().manual_seed(0))
    with torch.autocast("cpu", torch.bfloat16):
        mixed = hsic(x, x.square())
    assert torch.equal(mixed, hsic(x, x.square()))


def test_certainty_is_least_for_a_uniform_guess():
    assert certainty(torch.zeros(3, 2, 7)).item() == pytest.approx(0, abs=1e-6)
    assert certainty(torch.eye(7) * 50).item() == pytest.approx(np.log(7))


@pytest.mark.parametrize(
    ("preset", "classifier"), [("tiny", "font_classifier"), ("paper-tiny", "classifier")]
)
def test_every_loss_term_has_a_gradient(dataset, tmp_path, preset, classifier):
    batches, trainer = prepare(job(dataset, tmp_path, preset=preset))
    # The output layers start at zero, which would hide the layers behind them.
    for step in range(2):
        trainer.step(trainer.draw(batches, 0, step, 1), step, 0.01)
    terms = trainer.loss_terms(trainer.draw(batches, 0, 2, 2))
    assert terms.keys() == {*trainer.loss_weights, "discriminator"}

    def pull(name, module):
        gradients = torch.autograd.grad(
            terms[name], list(module.parameters()), retain_graph=True, materialize_grads=True
        )
        return sum(gradient.abs().sum() for gradient in gradients)

    for name in trainer.loss_weights:
        assert pull(name, trainer.network.experts) > 0, name
    assert pull("discriminator", trainer.discriminator) > 0
    assert pull("content_entropy", getattr(trainer, classifier)) == 0
