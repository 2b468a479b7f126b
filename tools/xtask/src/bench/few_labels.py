"""The peers of `cargo xtask bench few-labels`, with no size limit.

Usage: few_labels.py score MODEL TEST TRAIN...
       few_labels.py time MODEL TRAIN

`score` prints a JSON list of two mean macro-F1 values over the TRAIN files: a linear SVM on TF-IDF,
and logistic regression on the embeddings of MODEL. `time` prints the seconds in which model2vec
loads MODEL and trains its own classifier, excluding Python's imports.
"""

import contextlib
import csv
import json
import statistics
import sys
import time
from typing import Any

from model2vec import StaticModel
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_union
from sklearn.svm import LinearSVC


def read_rows(path: str) -> tuple[list[str], list[str]]:
    with open(path, encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["label"] for row in rows]


def tune_classifier(classifier: Any, grid: list[float], features: Any, labels: list[str]) -> Any:
    """Selects `C` from `grid` by 3-fold cross-validation, and refits on all rows."""
    return GridSearchCV(classifier, {"C": grid}, scoring="f1_macro", cv=3).fit(features, labels)


def score_peers(model_name: str, test_path: str, training_paths: list[str]) -> list[float]:
    model = StaticModel.from_pretrained(model_name, force_download=False)
    test_texts, test_labels = read_rows(test_path)
    test_vectors = model.encode(test_texts)
    scores = []
    for path in training_paths:
        texts, labels = read_rows(path)
        vectorizer = make_union(
            TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
            TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4), sublinear_tf=True),
        )
        features = vectorizer.fit_transform(texts)
        svm = LinearSVC(class_weight="balanced", random_state=0)
        svm = tune_classifier(svm, [0.1, 1], features, labels)
        vectors = model.encode(texts)
        regression = LogisticRegression(class_weight="balanced", max_iter=300)
        regression = tune_classifier(regression, [1, 10, 100], vectors, labels)
        predictions = (
            svm.predict(vectorizer.transform(test_texts)),
            regression.predict(test_vectors),
        )
        scores.append([f1_score(test_labels, labels, average="macro") for labels in predictions])
    return [100 * statistics.mean(column) for column in zip(*scores)]


def time_training(model_name: str, training_path: str) -> float:
    # Only this subcommand needs PyTorch.
    from model2vec.train import StaticModelForClassification

    start = time.perf_counter()
    texts, labels = read_rows(training_path)
    model = StaticModel.from_pretrained(model_name, force_download=False)
    with contextlib.redirect_stdout(sys.stderr):
        StaticModelForClassification.from_static_model(model=model).fit(texts, labels)
    return time.perf_counter() - start


def main() -> None:
    match sys.argv[1:]:
        case ["score", model_name, test_path, *training_paths]:
            print(json.dumps(score_peers(model_name, test_path, training_paths)))
        case ["time", model_name, training_path]:
            print(time_training(model_name, training_path))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
