"""Reads a JSON list of texts, and prints the labels that VADER and TextBlob give them."""

import json
import sys

from textblob import TextBlob
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

# The threshold that VADER's authors give. TextBlob calls only zero neutral.
VADER_NEUTRAL_THRESHOLD = 0.05


def classify_score(score: float, neutral_threshold: float) -> str:
    if score == 0 or abs(score) < neutral_threshold:
        return "neutral"
    return "positive" if score > 0 else "negative"


def main() -> None:
    texts = json.load(sys.stdin)
    vader = SentimentIntensityAnalyzer()
    vader_scores = [vader.polarity_scores(text)["compound"] for text in texts]
    vader_labels = [classify_score(score, VADER_NEUTRAL_THRESHOLD) for score in vader_scores]
    textblob_labels = [classify_score(TextBlob(text).sentiment.polarity, 0) for text in texts]
    json.dump([vader_labels, textblob_labels], sys.stdout)


if __name__ == "__main__":
    main()
