"""One colour for one role, in every figure. Okabe and Ito's colour-blind-safe palette."""

TRAIN = "#0072B2"
VALIDATION = "#E69F00"  # any held-out rows that are used to choose, cross-validation included
TEST = "#D55E00"
TRUTH = "#222222"
MODEL = "#009E73"
BASELINE = "#888888"

BIAS = "#7B4FA3"
VARIANCE = "#56B4E9"
NOISE = "#BBBBBB"

# For several fits or methods side by side.
MODELS = (MODEL, "#CC79A7", "#6B4C1E", "#332288")
