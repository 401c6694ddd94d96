"""The model that `improve` trains a little at a time, on an archive that keeps changing."""

from collections.abc import Sequence
from random import Random

import torch

from dt_alma.errors import DtAlmaError
from dt_alma.tasks.task import Task
from dt_alma.trajectories.experience import Experience
from dt_alma.trajectories.formats import CompactFormat
from dt_alma.transformer.archive import Elite
from dt_alma.transformer.hardware import best_device
from dt_alma.transformer.improve_settings import ImproveSettings
from dt_alma.transformer.networks import adopt_tokenizer, new_gpt2
from dt_alma.transformer.objective import collate, labelled_tokens, summed_loss
from dt_alma.transformer.optimizers import make_optimizer
from dt_alma.transformer.saving import Model
from dt_alma.transformer.tokenizing import learn_tokenizer
from dt_alma.transformer.transcript import Layout, OutOfContext, Window, windows_of

_VOCABULARY = 512
_STATE_WEIGHT = 0.1


def teach(model, drawn, task, settings, rng):
    tokenizer = learn_tokenizer(
        (CompactFormat.write(e.steps, task.steps) for e in drawn), CompactFormat, _VOCABULARY
    )
    layout = Layout(tokenizer, "compact", settings.context, 16)
    if model is None:
        torch.manual_seed(settings.seed)
        model = Model(new_gpt2(layout, settings.layers, settings.width), layout, Experience())
    else:
        adopt_tokenizer(model.network, model.layout.tokenizer, tokenizer)
        model.layout = layout
    w = {id(e): e for e in drawn}
    w = {k: windows_of(e.steps, task.steps, layout) for k, e in w.items()}
    ex = sorted((rng.choice(w[id(e)]) for e in drawn), key=lambda x: len(x.tokens))
    import numpy as np

    from dt_alma.transformer.sampling import batched_by_length

    rng.shuffle(ex)
    order = batched_by_length(
        np.array([len(x.tokens) for x in ex]), settings.batch_size, np.random.default_rng(0)
    ).reshape(-1, settings.batch_size)
    net = model.network.train()
    opt = make_optimizer(net, "muon", settings.learning_rate)
    for i, rows in enumerate(order):
        for g in opt.param_groups:
            g["lr"] = settings.learning_rate * min((i + 1) / 3, 1 - i / len(order))
        b = collate([ex[r] for r in rows])
        loss = summed_loss(net, b, _STATE_WEIGHT) / labelled_tokens(b)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(net.parameters(), 1.0)
        opt.step()
        opt.zero_grad()
    net.eval()
    model.history.append((round(loss.item(), 3), sum(len(x.tokens) for x in ex) // len(ex)))
    return model
