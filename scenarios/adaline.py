"""1960: Adaline learns from how far out it is, and so settles.

Widrow and Hoff's rule corrects the sum itself, before any threshold. Does it reach the
least-squares line? Does it come to rest where the perceptron cannot?
"""

import numpy as np

from mark1.lab import Lab
from mark1.lab.boundaries import film_boundaries
from mark1.lineage import Adaline, Perceptron, point_set
from sensors import InputError


def run(lab: Lab, rate: float = 0.01, points: int = 100, epochs: int = 60) -> None:
    lab.say("Adaline fits real values: here, a line through scattered points.")
    line = point_set("line", points, lab.seed)
    fitted = lab.fit(Adaline(rate=rate, final_rate=0, epochs=epochs, seed=lab.seed), *line)
    best, *_ = np.linalg.lstsq(np.column_stack([line.inputs, np.ones(points)]), line.labels)
    found = np.append(fitted.weights, fitted.bias)
    lab.table(
        "The line", {"": np.array(["slope", "intercept"]), "Adaline": found, "least squares": best}
    )
    lab.measure("distance from least squares", np.abs(found - best).max())
    lab.expect(np.allclose(found, best, atol=0.005), "Adaline approaches the least-squares line")
    film_boundaries(lab, "Fitting real values", {"Adaline": (fitted, line)})

    noisy = point_set("noisy", points, lab.seed)
    lab.say("These classes overlap. The perceptron thrashes to and fro.")
    perceptron = lab.fit(Perceptron(rate, epochs=epochs, shuffle=True, seed=lab.seed), *noisy)
    lab.say("Adaline, at the same rate, settles.")
    adaline = lab.fit(Adaline(rate=rate, epochs=epochs, seed=lab.seed), *noisy)
    curve = lab.plot("The direction of the boundary", x="pass", y="degrees from its mean")
    swing = {}
    for model in (perceptron, adaline):
        normals = np.array([complex(*model.at(n * points).weights) for n in range(1, epochs + 1)])
        angles = np.angle(normals / normals.mean(), deg=True)
        curve.add(range(1, epochs + 1), angles, model.name)
        swing[model] = angles[epochs // 2 :].std()
        lab.measure(f"{model.name}: swing in degrees", swing[model])
    lab.expect(swing[adaline] < swing[perceptron] / 3, "It settles where the perceptron thrashes")
    film_boundaries(lab, "Classes that overlap", {model.name: (model, noisy) for model in swing})

    lab.say("At too high a rate each step overshoots by more than the last.")
    reckless = Adaline(rate=3, seed=lab.seed)
    try:
        lab.fit(reckless, *line)
    except InputError as error:
        lab.note(f"At a rate of 3: {error}.")
    lab.expect(reckless.outcome == "diverged", "Divergence is reported")
    lab.expect(np.isfinite(reckless.weights).all(), "The weights are never NaN")
