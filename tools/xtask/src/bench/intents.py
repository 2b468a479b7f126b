"""Scores logistic regression on TF-IDF and on model2vec's vectors, as intent models with rejection.

Usage: intents.py EMBEDDING_MODEL TRAIN TEST BACKGROUND...

Each is trained with and without the background as a class. As in lexmote, the threshold on the top
intent's probability rejects 2% of the correct cross-validated answers. Prints a JSON object with
three percentages for each: in-scope accuracy without and with rejection, and out-of-scope rejection.
"""

import csv
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from model2vec import StaticModel
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer

OUT_OF_SCOPE = "oos"
FALSE_REJECTION_RATE = 0.02
BACKGROUND_WEIGHT = 0.3
INVERSE_REGULARIZATION = 30.0
FOLD_COUNT = 5


def read_rows(path: str) -> tuple[Any, Any]:
    """Returns the texts and the labels of the CSV file at `path`."""
    with open(path, encoding="utf-8", newline="") as file:
        texts, labels = zip(*list(csv.reader(file))[1:], strict=True)
    return np.array(texts, dtype=object), np.array(labels, dtype=object)


def create_tfidf() -> Any:
    """Returns a vectorizer of words, bigrams and character n-grams."""
    return make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True),
    )


def predict_intents(
    create_vectorizer: Callable[[], Any], texts: Any, labels: Any, queries: Any
) -> tuple[Any, Any]:
    """Fits a model, and returns the top intent of each of `queries` and its probability."""
    model = make_pipeline(create_vectorizer(), LogisticRegression(C=INVERSE_REGULARIZATION))
    weights = np.where(labels == OUT_OF_SCOPE, BACKGROUND_WEIGHT, 1.0)
    model.fit(texts, labels, logisticregression__sample_weight=weights)
    probabilities = model.predict_proba(queries) * (model.classes_ != OUT_OF_SCOPE)
    return model.classes_[probabilities.argmax(axis=1)], probabilities.max(axis=1)


def select_threshold(create_vectorizer: Callable[[], Any], texts: Any, labels: Any) -> float:
    """Returns a low quantile of the probabilities of the correct cross-validated answers."""
    correct_probabilities = []
    folds = StratifiedKFold(FOLD_COUNT, shuffle=True, random_state=0)
    for training, held_out in folds.split(texts, labels):
        predicted, probabilities = predict_intents(
            create_vectorizer, texts[training], labels[training], texts[held_out]
        )
        correct_probabilities.extend(probabilities[predicted == labels[held_out]])
    return float(np.quantile(correct_probabilities, FALSE_REJECTION_RATE))


def main() -> None:
    """Prints the scores of each peer."""
    embedding_name, training_path, test_path, *background_paths = sys.argv[1:]
    embeddings = StaticModel.from_pretrained(embedding_name, force_download=False)
    vectorizers: dict[str, Callable[[], Any]] = {
        "scikit-learn": create_tfidf,
        "model2vec": lambda: FunctionTransformer(lambda texts: embeddings.encode(list(texts))),
    }
    background = [
        line for path in background_paths for line in Path(path).read_text("utf-8").splitlines()
    ]
    user_texts, user_labels = read_rows(training_path)
    test_texts, test_labels = read_rows(test_path)
    is_in_scope = test_labels != OUT_OF_SCOPE
    scores = {}
    for name, create_vectorizer in vectorizers.items():
        for suffix, extra_texts in [("", []), (", with lexmote's background", background)]:
            texts = np.array([*user_texts, *extra_texts], dtype=object)
            labels = np.array([*user_labels, *[OUT_OF_SCOPE] * len(extra_texts)], dtype=object)
            predicted, probabilities = predict_intents(create_vectorizer, texts, labels, test_texts)
            is_accepted = probabilities >= select_threshold(create_vectorizer, texts, labels)
            is_correct = predicted == test_labels
            outcomes = [
                is_correct[is_in_scope],
                (is_correct & is_accepted)[is_in_scope],
                ~is_accepted[~is_in_scope],
            ]
            scores[name + suffix] = [100 * float(outcome.mean()) for outcome in outcomes]
    print(json.dumps(scores))


if __name__ == "__main__":
    main()
