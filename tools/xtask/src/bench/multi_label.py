"""Prints the multi-label scores of an unpruned scikit-learn model, as rows of a Markdown table.

The regularisation and the thresholds are tuned on VALID, and the scores are on TEST.

usage: multi_label.py TRAIN VALID TEST
"""

import csv
import gzip
import sys
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import FeatureUnion
from sklearn.preprocessing import MultiLabelBinarizer

Matrix: TypeAlias = NDArray[np.float64]
THRESHOLD_GRID = np.arange(0.02, 0.9, 0.01)


def read_texts_and_labels(path: str) -> tuple[list[str], list[list[str]]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[1:]
    return [row[0] for row in rows], [row[1].split("|") for row in rows]


def count_f1_terms(expected: Matrix, probabilities: Matrix) -> tuple[Matrix, Matrix]:
    """Returns the numerator and the denominator of F1, for each threshold and each label."""
    predicted = probabilities >= THRESHOLD_GRID[:, None, None]
    return 2 * (predicted * expected).sum(axis=1), predicted.sum(axis=1) + expected.sum(axis=0)


def compute_micro_f1_by_threshold(expected: Matrix, probabilities: Matrix) -> Matrix:
    numerators, denominators = count_f1_terms(expected, probabilities)
    micro_f1: Matrix = numerators.sum(axis=1) / denominators.sum(axis=1)
    return micro_f1


def main(*paths: str) -> None:
    texts, label_sets = zip(*map(read_texts_and_labels, paths), strict=True)
    word_ngrams = TfidfVectorizer(token_pattern=r"\w+|\S", ngram_range=(1, 2), sublinear_tf=True)
    char_ngrams = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True, min_df=2
    )
    vectorizer = FeatureUnion([("words", word_ngrams), ("chars", char_ngrams)]).fit(texts[0])
    training_x, valid_x, test_x = map(vectorizer.transform, texts)
    binarizer = MultiLabelBinarizer().fit(label_sets[0])
    training_y, valid_y, test_y = map(binarizer.transform, label_sets)

    def fit_model(c: float) -> OneVsRestClassifier:
        estimator = LogisticRegression(C=c, solver="liblinear", dual=True, tol=0.1, random_state=0)
        return OneVsRestClassifier(estimator).fit(training_x, training_y)

    model = max(
        map(fit_model, [1.0, 2.0, 4.0]),
        key=lambda model: compute_micro_f1_by_threshold(
            valid_y, model.predict_proba(valid_x)
        ).max(),
    )
    probabilities = model.predict_proba(valid_x)
    numerators, denominators = count_f1_terms(valid_y, probabilities)
    grid_indices = {
        "a threshold for each label": (numerators / denominators.clip(1)).argmax(axis=0),
        "one threshold": compute_micro_f1_by_threshold(valid_y, probabilities).argmax(),
    }
    for name, indices in grid_indices.items():
        predicted = model.predict_proba(test_x) >= THRESHOLD_GRID[indices]
        scores = [100 * f1_score(test_y, predicted, average=mean) for mean in ["micro", "macro"]]
        size = f"{test_x.shape[1] * test_y.shape[1]:,} weights"
        print(f"| scikit-learn, {name} | {size} | {scores[0]:.1f} | {scores[1]:.1f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
