"""Draw docs/overfitting.png, the README's figure, from lesson 03's greenhouse."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import course_lib as cl
from course_lib.teaching.display.figures import use_style

greenhouse = cl.Population(lambda hour: 14 + 12 * np.exp(-(((hour - 14) / 4) ** 2)), 2, (6, 20))
rows = {"test": greenhouse.sample(200, seed=4), "training": greenhouse.sample(20, seed=2033)}

use_style()
figure, panels = plt.subplots(1, 3, figsize=(10, 3.1), sharey=True)
for ax, degree, verdict in zip(
    panels, (1, 4, 12), ("Too stiff", "About right", "Closest fit, worst predictions"), strict=True
):
    model = cl.Polynomial(degree).fit(*rows["training"])
    error = {role: cl.mse(y, model.predict(x)) for role, (x, y) in rows.items()}
    for role, (x, y) in rows.items():
        cl.plot_rows(x, y, role, ax)
    cl.plot_fit(model, greenhouse.x_range, ax)
    title = f"{verdict}\nMSE {error['training']:.1f} in training, {error['test']:.1f} on test rows"
    ax.set(title=title, xlabel="hour of the day", xticks=range(6, 21, 3), ylim=(2, 34))
panels[0].set_ylabel("temperature (°C)")
panels[0].legend(loc="lower center", ncols=2, reverse=True)
figure.savefig(Path(__file__).parents[1] / "docs/overfitting.png", dpi=130)
