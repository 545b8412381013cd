"""1989: one hidden layer fits any curve, if it is wide enough.

The theorem says that good weights exist, not that backpropagation will find them. Does the fit
improve in practice as the layer widens?
"""

from mark1.lab import Lab
from mark1.lab.boundaries import Panels, film_boundaries, plot_boundaries
from mark1.lineage import Network, point_set


def run(
    lab: Lab, widths: tuple[int, ...] = (1, 2, 4, 8, 16, 32), repeats: int = 5, epochs: int = 2000
) -> None:
    train, test = (point_set("wave", 80, seed) for seed in lab.seeds(2))
    curve = lab.plot(
        "Error on new points", x="hidden units", y="mean squared error", log_x=True, log_y=True
    )
    panels: Panels = {}
    for width in sorted(widths):
        caption = f"{width} sigmoid unit" + "s" * (width > 1)
        lab.say(f"{caption}: each adds one smooth step to the curve.")
        for seed in lab.seeds(repeats):
            network = lab.fit(Network((width,), epochs=epochs, seed=seed), *train)
            curve.add(width, network.mean_squared_error(*test))
            panels.setdefault(caption, (network, train))
    plot_boundaries(lab, "The fitted curves", panels)
    film_boundaries(lab, "The widest network as it learns", {caption: panels[caption]})

    narrow, wide = curve.mean(min(widths)), curve.mean(max(widths))
    lab.measure("error of the narrowest", narrow)
    lab.measure("error of the widest", wide)
    lab.expect(wide < narrow / 10, "The widest layer has under a tenth of the narrowest's error")
