"""1969: no single unit computes XOR, but two layers do.

XOR needs b ≤ 0, w₁ + b > 0, w₂ + b > 0 and w₁ + w₂ + b ≤ 0. The middle two add up to more than 0,
and the outer two to the same sum and at most 0, so no weights will do. What will?
"""

import numpy as np

from mark1.lab import Lab
from mark1.lab.boundaries import Panels, film_boundaries, plot_boundaries
from mark1.lineage import GridSearch, Network, Perceptron, Points, gate


def run(lab: Lab, levels: int = 41) -> None:
    xor = gate("XOR")
    lab.say("No line puts (0, 1) and (1, 0) on one side and the other corners on the other.")
    single = lab.fit(Perceptron(epochs=10), *xor)
    search = GridSearch(levels=levels).fit(*xor)
    lab.measure("best accuracy of one unit", search.accuracy(*xor), percent=True)
    lab.expect(not single.converged, "The perceptron rule never settles on XOR")
    lab.expect(not search.converged, f"None of {search.steps:,} units on a grid computes it")
    film_boundaries(lab, "One unit goes round in circles", {"XOR": (single, xor)})

    units = {}
    for name in ("NAND", "OR", "AND"):
        lab.say(f"XOR is (A NAND B) AND (A OR B). Train a perceptron for {name}.")
        units[name] = lab.fit(Perceptron(initial="random", seed=lab.seed), *gate(name))
    hidden = np.column_stack([units[name].predict(xor.inputs) for name in ("NAND", "OR")])
    joined = units["AND"].predict(hidden)
    lab.expect((joined == xor.labels).all(), "Three trained perceptrons compute XOR")
    plot_boundaries(
        lab,
        "Two units move the points; a third parts them",
        {
            "A NAND B": (units["NAND"], xor),
            "A OR B": (units["OR"], xor),
            "AND of those two": (units["AND"], Points(hidden, xor.labels)),
        },
    )

    lab.say("Two ReLU units, set by hand, do it too. Without the ReLU, the layers are as one.")
    layers = (np.ones((2, 2)), [0, -1]), ([1, -2], 0)
    relu, linear = Network.from_layers(*layers), Network.from_layers(*layers, activation="linear")
    weights, bias = linear.collapsed()
    collapsed = (xor.inputs @ weights + bias)[:, 0]
    lab.expect((relu.predict(xor.inputs) == xor.labels).all(), "A hand-set ReLU network does too")
    lab.expect(
        np.allclose(collapsed, linear.predict(xor.inputs)), "Linear layers collapse into one"
    )
    lab.note(
        "The network has W₁ all ones, b₁ = (0, −1) and W₂ = (1, −2). Without its ReLU it is one "
        f"layer, with weights W₁W₂ = {weights[:, 0].tolist()} and bias b₁W₂ = {bias[0]:g}."
    )
    lab.table(
        "Truth table",
        {
            "A": xor.inputs[:, 0],
            "B": xor.inputs[:, 1],
            "NAND": hidden[:, 0],
            "OR": hidden[:, 1],
            "their AND": joined,
            "ReLU network": relu.predict(xor.inputs),
            "without ReLU": collapsed,
        },
    )
    panels: Panels = {"with ReLU": (relu, xor), "without": (linear, xor)}
    plot_boundaries(lab, "Where the hand-set network passes 0.5", panels)
