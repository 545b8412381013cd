"""The same work as the machine does, done the usual ways."""

import time
import warnings

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Perceptron


class NumpyPerceptron:
    """A machine's own A-layer as a float32 matrix product, stored as CSR, then scikit-learn."""

    def __init__(self, machine):
        board, units = machine.plugboard, machine.settings.units
        self.threshold, self.matrix = machine.settings.threshold, np.zeros((400, units), np.float32)
        np.add.at(self.matrix, (board.excitatory, np.arange(units)[:, None]), 1)
        np.add.at(self.matrix, (board.inhibitory, np.arange(units)[:, None]), -1)
        self.model = Perceptron(max_iter=10, tol=None, n_jobs=2)

    def activity(self, retinas):
        rows = retinas.reshape(len(retinas), 400).astype(np.float32)
        blocks = [
            sparse.csr_matrix(rows[first : first + 4096] @ self.matrix >= self.threshold)
            for first in range(0, len(rows), 4096)
        ]
        return (sparse.vstack(blocks) if len(blocks) > 1 else blocks[0]).astype(np.float32)

    def fit(self, retinas, targets):
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            self.model.fit(self.activity(retinas), targets)

    def predict(self, retinas):
        return self.model.predict(self.activity(retinas))


def cnn_until(accuracy, deck, test, most_passes=10):
    """Seconds of training that the usual two-layer CNN needs, and the accuracy that it reached.

    It is tested after every pass, and that time is not counted.
    """
    import torch
    from torch import nn

    def tensors(slides):
        images = torch.from_numpy(slides.ink[:, None] / np.float32(255))
        return (images - 0.1307) / 0.3081, torch.from_numpy(slides.targets.astype(np.int64))

    torch.manual_seed(0)
    network = nn.Sequential(
        *(nn.Conv2d(1, 32, 3), nn.ReLU(), nn.Conv2d(32, 64, 3), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Dropout(0.25), nn.Flatten(), nn.Linear(9216, 128), nn.ReLU()),
        *(nn.Dropout(0.5), nn.Linear(128, 10)),
    )
    optimiser = torch.optim.Adadelta(network.parameters())
    schedule = torch.optim.lr_scheduler.StepLR(optimiser, 1, 0.7)
    (images, targets), (test_images, test_targets) = tensors(deck), tensors(test)
    seconds = reached = 0
    for _ in range(most_passes):
        began = time.perf_counter()
        network.train()
        for batch in torch.randperm(len(images)).split(64):
            optimiser.zero_grad()
            nn.functional.cross_entropy(network(images[batch]), targets[batch]).backward()
            optimiser.step()
        schedule.step()
        seconds += time.perf_counter() - began
        network.eval()
        with torch.no_grad():
            answers = torch.cat([network(part).argmax(1) for part in test_images.split(500)])
        reached = (answers == test_targets).double().mean().item()
        if reached >= accuracy:
            break
    return seconds, reached
