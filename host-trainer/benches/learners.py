"""The scikit-learn baseline for learners.rs: runs one job on ./train and ./test, prints JSON."""

import json
import sys
import time
import warnings
from typing import Any

import numpy as np
from sklearn import ensemble, feature_selection, linear_model, naive_bayes, neighbors, svm, tree
from sklearn.datasets import load_svmlight_files


def create_estimator(name: str, x: Any) -> Any:
    """Returns the estimator called `name`, with lexmote's default hyperparameters for `x`."""
    if name == "rbf-svm":
        dense = x if isinstance(x, np.ndarray) else x.toarray()
        return svm.SVC(gamma=1 / float(dense.var(axis=0).sum()))
    return {
        "logistic": linear_model.LogisticRegression(),
        "svm": svm.LinearSVC(),
        "naive-bayes": naive_bayes.MultinomialNB(),
        "sgd": linear_model.SGDClassifier(
            learning_rate="constant", eta0=0.01, alpha=1e-4 / x.shape[0], max_iter=100, tol=None
        ),
        "tree": tree.DecisionTreeClassifier(random_state=0),
        "bagging": ensemble.BaggingClassifier(random_state=0),
        "forest": ensemble.RandomForestClassifier(random_state=0),
        "boosting": ensemble.GradientBoostingClassifier(random_state=0),
        "knn": neighbors.KNeighborsClassifier(),
    }[name]


def run_job(job: str) -> list[float]:
    """Returns a selector's scores, or an estimator's accuracy and best time of up to three fits."""
    x, y, test_x, test_y = load_svmlight_files(["train", "test"], zero_based=True)
    if job == "chi2":
        return list(feature_selection.chi2(x, y)[0])
    if job == "f-statistic":
        return list(feature_selection.f_classif(x, y)[0])
    if job == "information-gain":
        return list(feature_selection.mutual_info_classif(x > 0, y, discrete_features=True))
    for matrix in (x, test_x):
        matrix.indices = matrix.indices.astype(np.int32)
        matrix.indptr = matrix.indptr.astype(np.int32)
    if x.nnz * 2 > x.shape[0] * x.shape[1]:
        x, test_x = x.toarray(), test_x.toarray()
    durations: list[float] = []
    while len(durations) < 3 and sum(durations) < 10:
        estimator = create_estimator(job, x)
        start = time.perf_counter()
        estimator.fit(x, y)
        if job == "knn":
            estimator.predict(test_x)
        durations.append(time.perf_counter() - start)
    return [estimator.score(test_x, test_y), min(durations)]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(json.dumps(run_job(sys.argv[1])))
