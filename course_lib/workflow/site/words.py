"""How search reads words: their forms, their spellings and their names at work."""

import re
import unicodedata
from functools import cache

import snowballstemmer

# Applied in order, to the text here and to a query in the page, so in both languages' syntax.
SPELLINGS = [
    ("['’]s\\b", ""),
    ("[\u0300-\u036f]", ""),
    ("(?<=[a-z]{2}[iy])z", "s"),
    ("(?<=[a-z]{3})our", "or"),
    ("(?<=[a-z]{3})ll(?=ing|ed)", "l"),
    ("\\b(over|under|hyper|multi|auto|non)[- ](?=fit|param|colli|corr|regr|lin)", "\\1"),
    ("[^a-z0-9_α-ω]+", " "),
]
_SMALL_WORDS = (
    "a about an and are between cl define definition difference do does explain for how i in is it "
    "me meaning my of on or should the to use versus vs what when which why with"
)
IGNORED = frozenset(_SMALL_WORDS.split())
# The course's words, and what people type for them. A query is tried both ways.
OTHER_NAMES = {
    "bagging": "bootstrap aggregating",
    "baseline": "benchmark, dummy model, naive model, null model",
    "bias and variance": "bias variance tradeoff, bias variance trade-off",
    "calibration curve": "reliability diagram",
    "coefficient": "beta",
    "confounder": "confounding, causal inference, lurking variable",
    "cross-validation": "cv, crossvalidation, cross_val_score",
    "data set": "dataset",
    "drift": "distribution shift, dataset shift, model decay",
    "flexibility": "complexity, capacity",
    "held-out": "holdout, out of sample, unseen",
    "k-fold": "kfold, 10-fold, 5-fold",
    "leakage": "data leakage, target leakage, contamination, data snooping, lookahead",
    "least squares": "ols, ordinary least squares, linear regression",
    "leave-one-out": "loocv, loo, jackknife",
    "leverage": "hat matrix, hat value, influence",
    "noise floor": "irreducible error, bayes error",
    "ockham": "occam, occams, parsimony",
    "one-standard-error": "1se, 1 se, one se, 1 standard error",
    "out-of-bag": "oob",
    "outlier": "anomaly",
    "penalty": "regularisation, shrinkage, weight decay",
    "predictor": "feature, covariate, independent variable, regressor",
    "quantile loss": "newsvendor, quantile regression",
    "R²": "r squared, coefficient of determination",
    "rebalanced": "class imbalance, imbalanced, undersampling",
    "regression tree": "decision tree, cart",
    "ridge": "l2, tikhonov",
    "rolling origin": "backtest, walk forward, time series split, timeseriessplit",
    "RSS": "sse, sum of squared errors",
    "scikit-learn": "sklearn",
    "setting": "hyperparameter",
    "standardising": "normalisation, feature scaling, z-score",
    "target": "label, response, dependent variable",
    "test-set method": "holdout method, train test split, train_test_split",
    "training error": "in-sample error, training loss",
    "trade-off": "tradeoff",
    "true error": "generalisation error",
    "validation rows": "validation set, dev set",
}
# Stemmed, these would be "set", "standard", "general" and "optimise".
_KEPT_APART = ("setting", "standardis", "generalis", "optimism")
_STEMMER = snowballstemmer.stemmer("english")


def words_in(text: str) -> list[str]:
    """
    >>> words_in("Over-fitting, R² and Occam's regularized neighbours")
    ['overfitting', 'r2', 'and', 'occam', 'regularised', 'neighbors']
    """
    text = unicodedata.normalize("NFKD", text).lower()
    for pattern, replacement in SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text.split()


@cache
def stem(word: str) -> str:
    if term := next(filter(word.startswith, _KEPT_APART), None):
        return term
    # Snowball knows the endings of -ize, and not those of -ise.
    return str(_STEMMER.stemWord(re.sub(r"(?<=\w{3})is(?=e|ing|ation)", "iz", word)))


def stems(text: str) -> list[str]:
    return [stem(word) for word in words_in(text) if word not in IGNORED]
