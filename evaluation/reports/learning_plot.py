"""Learning curves."""

from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from ..ladders import LearningCurves
from ..presentation.drawing import RULE, plain_style, png


def learning_pngs(curves: LearningCurves) -> dict[str, bytes]:
    """By title: the win rate on each board, and each weight's path."""
    trials, pictures = [*map(vars, curves.trials)], {}
    steps = [trial["steps"] for trial in trials]
    titles = {"win_rate": f"Win rate against {curves.partner}", "weights": "Weights"}
    for key, title in titles.items():
        names = list(trials[-1][key])
        with plain_style([title, *names]):
            figure = Figure((6.4, 3.8), layout="constrained")
            axes = figure.subplots()
            if key == "weights":
                axes.set_prop_cycle(color=colormaps["tab20"](range(20)))
                axes.axhline(0, color=RULE)
                names.sort(key=lambda name: -trials[-1]["weights"][name])
            else:
                axes.set_ylim(0, 1.02)
                axes.yaxis.set_major_formatter(PercentFormatter(1))
            marker = "o" if len(trials) < 5 else ""
            lines = [axes.plot(steps, [t[key][n] for t in trials], marker=marker)[0] for n in names]
            axes.set(title=title, xlabel="steps")
            axes.xaxis.set_major_formatter(EngFormatter())
            figure.legend(lines, names, loc="outside right center")
            pictures[title] = png(figure)
    return pictures
