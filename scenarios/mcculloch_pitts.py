"""1943: a neuron that computes logic, but cannot learn.

McCulloch and Pitts's neuron fires when its weighted sum is above 0. Which weights make it a logic
gate, and can a blind search find them?
"""

from typing import Any

import numpy as np

from mark1.lab import Lab
from mark1.lab.boundaries import Panels, film_boundaries, plot_boundaries
from mark1.lineage import GridSearch, McCullochPitts, RandomSearch, gate

BY_HAND = {"AND": ([1, 1], -1.5), "OR": ([1, 1], -0.5), "NOT": ([-1], 0.5)}


def run(lab: Lab, levels: int = 11) -> None:
    panels: Panels = {}
    rows = []
    for name, (weights, bias) in BY_HAND.items():
        lab.say(f"{name}, with weights set by hand.")
        neuron = lab.fit(McCullochPitts(weights, bias), *gate(name))
        panels[name] = neuron, gate(name)
        rows.append(row(name, "by hand", neuron))
        lab.expect(neuron.accuracy(*gate(name)) == 1, f"Weights set by hand give {name}")
    plot_boundaries(lab, "Three gates, set by hand", panels)

    searches: Panels = {}
    for name in BY_HAND:
        for search in (RandomSearch(seed=lab.seed), GridSearch(levels=levels)):
            lab.say(f"{search.name} for {name}: keep the weights with the least summed error.")
            lab.fit(search, *gate(name))
            rows.append(row(name, f"{search.name.lower()}, try {search.steps:,}", search))
            lab.measure(f"{search.name}: tries", search.steps)
            lab.expect(search.converged, f"{search.name} finds {name}")
            if name == "AND":
                searches[search.name] = search, gate(name)
    lab.table("The weights", rows)
    film_boundaries(lab, "The best weights so far for AND", searches)

    lab.say("Many weights make the same gate: 0.984 and 0.835, with a bias of −0.386, give OR.")
    odd = lab.fit(McCullochPitts([0.984, 0.835], -0.386), *gate("OR"))
    lab.expect(odd.accuracy(*gate("OR")) == 1, "Bias −0.386 with weights 0.984 and 0.835 gives OR")
    # A mesh that follows the boundary has a clean cliff there.
    across = np.linspace(-0.5, 1.5, 81)
    edge = np.clip(-(odd.bias + odd.weights[0] * across) / odd.weights[1], -0.5, 1.5)
    x2 = np.vstack([np.linspace(-0.5, edge - 1e-6, 4), np.linspace(edge + 1e-6, 1.5, 4)])
    x1 = np.broadcast_to(across, x2.shape)
    output = odd.output(np.column_stack([x1.ravel(), x2.ravel()]))

    def surface(figure: Any) -> None:
        axes = figure.add_subplot(projection="3d")
        axes.plot_surface(
            x1, x2, output.reshape(x1.shape), cmap="cividis", ccount=81, antialiased=False
        )
        axes.set(xlabel="x₁", ylabel="x₂", zlabel="output", xticks=[0, 1], yticks=[0, 1])
        axes.set_zticks([0, 1])
        axes.view_init(25, -150)

    data = {"x1": x1.ravel(), "x2": x2.ravel(), "output": output}
    lab.figure("That neuron's output as a surface", surface, data)
    plot_boundaries(lab, "The same output as a map", {"OR": (odd, gate("OR"))})


def row(name: str, found: str, neuron: Any) -> dict[str, Any]:
    weights = ", ".join(f"{weight:.3g}" for weight in neuron.weights)
    return {"gate": name, "found": found, "weights": weights, "bias": round(neuron.bias, 3)}
