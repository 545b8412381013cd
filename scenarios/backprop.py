"""1986: backpropagation trains the hidden layer too.

Passing the error backwards lets every layer learn. How often does a small network find XOR from a
random start? What else can the same rule learn, and what does it lose without its biases?
"""

from itertools import product

from mark1.lab import Lab
from mark1.lab.boundaries import Panels, film_boundaries, plot_boundaries
from mark1.lineage import Network, gate, point_set
from mark1.lineage.network import Activation

ACTIVATIONS: tuple[Activation, ...] = ("sigmoid", "relu")


def run(
    lab: Lab, widths: tuple[int, ...] = (2, 4, 8), repeats: int = 50, epochs: int = 400
) -> None:
    xor = gate("XOR")
    lab.say("A hidden layer bends the boundary round the corners of XOR.")
    shown = lab.fit(Network((8,), rate=0.5, epochs=2000, tolerance=0.02, seed=lab.seed), *xor)
    lab.say("Some random starts get stuck. How many succeed?")
    success = lab.plot("Starts that learn XOR", "hidden units", "share", percent=True, bars=True)
    for activation, width, biases in product(ACTIVATIONS, widths, (True, False)):
        solved = [
            Network((width,), activation, biases, epochs=2000, seed=seed).fit(*xor).accuracy(*xor)
            for seed in lab.seeds(repeats)
        ].count(1)
        success.add(str(width), solved / repeats, activation + ("" if biases else ", no biases"))
    widest = success.mean(str(max(widths)), "sigmoid")
    lab.measure(f"XOR learned by {max(widths)} sigmoid units", widest, percent=True)
    lab.expect(widest >= 0.9, f"With {max(widths)} sigmoid units, nearly every start learns XOR")

    panels: Panels = {"XOR": (shown, xor)}
    for kind, name in {"values": "wave", "two classes": "rings", "k-way": "three classes"}.items():
        lab.say(f"The same rule with another kind of output: {kind}.")
        train, test = (point_set(name, 150, seed) for seed in lab.seeds(2))
        network = lab.fit(Network((24,), epochs=epochs, seed=lab.seed), *train)
        panels[kind] = network, train
        if network.classes is None:
            score = 1 - network.mean_squared_error(*test) / test.labels.var()
            lab.measure(f"{kind}: variance explained", score, percent=True)
        else:
            score = network.accuracy(*test)
            lab.measure(f"{kind}: accuracy", score, percent=True)
        lab.expect(score > 0.9, f"It scores over 90% on new points: {kind}")
    film_boundaries(lab, "One rule, four tasks", panels)

    rings, panels = point_set("rings", 150, lab.seed), {}
    for caption, biases in {"with biases": True, "without biases": False}.items():
        lab.say(f"ReLU units {caption}.")
        network = lab.fit(Network((24,), "relu", biases, epochs=epochs, seed=lab.seed), *rings)
        lab.measure(f"rings {caption}", network.accuracy(*rings), percent=True)
        panels[caption] = network, rings
    plot_boundaries(lab, "Without biases, ReLU units enclose nothing", panels)
    gap = lab.mean("rings with biases") - lab.mean("rings without biases")
    lab.expect(gap > 0.2, "Only with biases can it enclose the inner ring")
