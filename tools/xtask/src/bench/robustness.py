"""Prints the macro-F1 on each test file, and the feature count, of an unpruned scikit-learn model.

usage: robustness.py TRAIN TEST...
"""

import csv
import sys

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import FeatureUnion
from sklearn.svm import LinearSVC


def read_texts_and_labels(path: str) -> tuple[list[str], list[str]]:
    with open(path, encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[1:]
    return [row[0] for row in rows], [row[1] for row in rows]


def main(training_path: str, *test_paths: str) -> None:
    texts, labels = read_texts_and_labels(training_path)
    word_ngrams = TfidfVectorizer(token_pattern=r"\w+|\S", ngram_range=(1, 2), sublinear_tf=True)
    char_ngrams = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True, min_df=2
    )
    vectorizer = FeatureUnion([("words", word_ngrams), ("chars", char_ngrams)])
    matrix = vectorizer.fit_transform(texts)
    # Large data sets need only one of the folds.
    folds = list(StratifiedKFold(4, shuffle=True, random_state=0).split(texts, labels))
    search = GridSearchCV(
        LinearSVC(dual=True, tol=0.01, max_iter=50, random_state=0),
        {"C": [0.03, 0.2, 1.0], "class_weight": [None, "balanced"]},
        scoring="f1_macro",
        cv=folds if matrix.nnz < 1_000_000 else folds[:1],
    ).fit(matrix, labels)
    for test_path in test_paths:
        texts, labels = read_texts_and_labels(test_path)
        macro_f1 = search.score(vectorizer.transform(texts), labels)
        print(f"{100 * macro_f1:.1f} | {matrix.shape[1]:,}")


if __name__ == "__main__":
    main(*sys.argv[1:])
