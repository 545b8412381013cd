"""One layer of 100 units against two layers of 11 and 9.

Two narrow layers can join 11 features in 9 ways, with a fifth of the units of one wide layer.
Given the same passes, which learns two spirals better? The answer is measured, not assumed.
"""

from typing import Literal

from mark1.lab import Lab
from mark1.lab.boundaries import Panels, film_boundaries
from mark1.lineage import Network, point_set


def run(
    lab: Lab,
    wide: tuple[int, ...] = (100,),
    deep: tuple[int, ...] = (11, 9),
    activation: Literal["relu", "sigmoid"] = "relu",
    repeats: int = 8,
    epochs: int = 400,
) -> None:
    curve = lab.plot("Learning", x="pass", y="accuracy on new points", percent=True, log_x=True)
    passes = sorted({round(epochs ** (place / 8)) for place in range(9)})
    panels: Panels = {}
    rows = []
    for shape, hidden in {"wide": wide, "deep": deep}.items():
        name = f"{shape}: {' and '.join(map(str, hidden))} units"
        lab.say(f"The network is {name}.")
        for seed in lab.seeds(repeats):
            train, test = point_set("spirals", 300, seed), point_set("spirals", 1000, seed + 1)
            network = lab.fit(Network(hidden, activation, epochs=epochs, seed=seed), *train)
            curve.add(passes, [network.at(300 * n).accuracy(*test) for n in passes], name)
            lab.measure(f"{shape}: accuracy", network.accuracy(*test), percent=True)
            panels.setdefault(name, (network, train))
        accuracy = lab.mean(f"{shape}: accuracy")
        weights = len(network.parameters)
        rows.append({"network": name, "weights and biases": weights, "accuracy": f"{accuracy:.1%}"})
        lab.expect(accuracy > 0.8, f"The {shape} network learns the spirals")
    lab.table(f"The mean of {repeats} starts", rows)
    film_boundaries(lab, "The first start of each", panels)
