"""1949: Hebb's rule learns five gates in one pass, and fails an easy set.

Hebb's rule adds input × target to each weight, on signals of −1 and +1, without ever looking at
its own answer. How far does that go?
"""

from mark1.lab import Lab
from mark1.lab.boundaries import Panels, film_boundaries, plot_boundaries
from mark1.lineage import Hebb, Perceptron, Points, gate, point_set


def run(lab: Lab, points: int = 100) -> None:
    panels: Panels = {}
    for name in ("AND", "OR", "NOT", "NAND", "NOR"):
        lab.say(f"{name}: each example adds x × t to the weights.")
        inputs, labels = gate(name)
        signals = Points(2 * inputs - 1, 2 * labels - 1)
        hebb = lab.fit(Hebb(), *signals)
        panels[name] = hebb, signals
        rows = [
            {
                "step": step.number,
                "x": ", ".join(f"{value:+g}" for value in step.inputs),
                "t": f"{step.targets[0]:+g}",
                "weights after": ", ".join(f"{value:g}" for value in step.after[0].weights[:, 0]),
                "bias after": step.after[0].biases[0],
            }
            for step in hebb.history
        ]
        lab.table(f"{name}, step by step", rows)
        lab.expect(hebb.accuracy(*signals) == 1, f"One pass teaches {name}")
    film_boundaries(lab, "Five gates, an example at a time", panels)

    lopsided = point_set("lopsided", points, lab.seed)
    lab.say("A line can part these classes, but the larger class outvotes the smaller.")
    hebb = lab.fit(Hebb(), *lopsided)
    lab.say("The perceptron rule heeds only its mistakes, and finds the line.")
    perceptron = lab.fit(Perceptron(), *lopsided)
    plot_boundaries(
        lab,
        "A separable set on which Hebb's rule fails",
        {model.name: (model, lopsided) for model in (hebb, perceptron)},
    )
    lab.measure("Hebb's accuracy on the lopsided set", hebb.accuracy(*lopsided), percent=True)
    lab.expect(perceptron.converged, "The lopsided set is separable")
    lab.expect(hebb.accuracy(*lopsided) < 1, "Hebb's rule gets some of it wrong")
