"""Tunes scikit-learn and fastText on a validation file, and scores them on a test file.

Usage: peer_accuracy.py TRAIN VALID TEST

Prints a JSON list: the macro-F1 of scikit-learn, of fastText with no size limit and of fastText
within each of BUDGETS, and then the megabytes of the first two models.
"""

import csv
import gzip
import json
import pickle
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_union
from sklearn.svm import LinearSVC

BUDGETS = (32 << 10, 8 << 10)
TOKEN_PATTERN = r"\w+(?:'\w+)?|[^\w\s]"
MAX_OVERSAMPLING = 8
# A quantized fastText file has a header, a codebook for each dimension, and an entry for each row.
HEADER_BYTES = 400
CODEBOOK_BYTES = 1024
ENTRY_BYTES = 18
MIN_CUTOFF = 256


class Split(NamedTuple):
    texts: list[str]
    labels: list[str]


class Candidate(NamedTuple):
    validation_score: float
    test_score: float
    byte_count: int
    budget: int = sys.maxsize


def read_split(path: str) -> Split:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        records = list(csv.DictReader(file))
    return Split([record["text"] for record in records], [record["label"] for record in records])


def compute_macro_f1(split: Split, predicted: list[str]) -> float:
    return 100 * float(f1_score(split.labels, predicted, average="macro"))


def select_candidate(candidates: list[Candidate], budget: int = sys.maxsize) -> Candidate:
    eligible = [
        candidate for candidate in candidates if candidate.byte_count <= candidate.budget == budget
    ]
    return max(eligible, key=lambda candidate: candidate.validation_score)


def search_scikit_learn(training: Split, held_out: list[Split]) -> Iterator[Candidate]:
    vectorizer = make_union(
        TfidfVectorizer(sublinear_tf=True, token_pattern=TOKEN_PATTERN, ngram_range=(1, 2)),
        TfidfVectorizer(sublinear_tf=True, analyzer="char_wb", ngram_range=(2, 5), min_df=2),
    )
    features = vectorizer.fit_transform(training.texts)
    held_out_features = [vectorizer.transform(split.texts) for split in held_out]
    vectorizer_bytes = len(pickle.dumps(vectorizer))
    for cost, class_weight in product((0.03, 0.1, 0.3, 1.0), (None, "balanced")):
        svm = LinearSVC(C=cost, class_weight=class_weight, random_state=0)
        svm.fit(features, training.labels)
        validation_score, test_score = map(
            compute_macro_f1, held_out, map(svm.predict, held_out_features)
        )
        yield Candidate(validation_score, test_score, vectorizer_bytes + len(pickle.dumps(svm)))


def tokenize_text(text: str) -> str:
    return " ".join(re.findall(TOKEN_PATTERN, text.lower()))


def write_training_files(training: Split, directory: Path) -> Iterator[Path]:
    """Writes the rows as they are and, if the classes are imbalanced, oversampled too."""
    class_sizes = Counter(training.labels)
    max_class_size = max(class_sizes.values())
    is_imbalanced = max_class_size > 2 * min(class_sizes.values())
    for max_copy_count in (1, MAX_OVERSAMPLING) if is_imbalanced else (1,):
        lines = []
        for text, label in zip(training.texts, training.labels, strict=True):
            copy_count = min(max_copy_count, round(max_class_size / class_sizes[label]))
            lines += [f"__label__{label} {tokenize_text(text)}\n"] * copy_count
        random.Random(0).shuffle(lines)
        path = directory / f"train-{max_copy_count}"
        path.write_text("".join(lines), encoding="utf-8")
        yield path


def search_fasttext(training: Split, held_out: list[Split], directory: Path) -> Iterator[Candidate]:
    def run_fasttext(arguments: str) -> str:
        command = ["fasttext", *arguments.split()]
        return subprocess.check_output(command, cwd=directory, text=True, stderr=subprocess.PIPE)

    def score_model(file_name: str) -> Candidate:
        outputs = [run_fasttext(f"predict {file_name} held-out-{index}") for index in range(2)]
        predicted = [output.replace("__label__", "").splitlines() for output in outputs]
        validation_score, test_score = map(compute_macro_f1, held_out, predicted)
        return Candidate(validation_score, test_score, (directory / file_name).stat().st_size)

    for index, split in enumerate(held_out):
        lines = "".join(tokenize_text(text) + "\n" for text in split.texts)
        (directory / f"held-out-{index}").write_text(lines, encoding="utf-8")
    for path, dimension, max_ngram, subwords, epoch_count in product(
        write_training_files(training, directory), (2, 4), (1, 2), ("", "-minn 3 -maxn 5"), (5, 15)
    ):
        common = f"-input {path.name} -output model -epoch {epoch_count} -lr 0.3 -thread 1"
        shape = f"-dim {dimension} -wordNgrams {max_ngram} {subwords} -bucket 500000"
        run_fasttext(f"supervised {common} {shape}")
        yield score_model("model.bin")
        for budget in BUDGETS:
            cutoff = (budget - HEADER_BYTES - dimension * CODEBOOK_BYTES) // ENTRY_BYTES
            pruning = f"-cutoff {max(cutoff, MIN_CUTOFF)} -dsub {dimension} -retrain"
            try:
                run_fasttext(f"quantize {common} {pruning}")
            except subprocess.CalledProcessError as error:
                if "NaN" not in error.stderr:
                    raise
                continue  # Retraining diverged.
            yield score_model("model.ftz")._replace(budget=budget)


def main() -> None:
    training, *held_out = map(read_split, sys.argv[1:])
    with tempfile.TemporaryDirectory() as directory:
        fasttext_models = list(search_fasttext(training, held_out, Path(directory)))
    svm_models = list(search_scikit_learn(training, held_out))
    unlimited = [select_candidate(svm_models), select_candidate(fasttext_models)]
    limited = [select_candidate(fasttext_models, budget) for budget in BUDGETS]
    scores = [candidate.test_score for candidate in unlimited + limited]
    json.dump(scores + [candidate.byte_count / 1e6 for candidate in unlimited], sys.stdout)


if __name__ == "__main__":
    main()
