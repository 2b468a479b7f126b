"""Classifies the lines of a file with Spark, in order.

usage: spark.py TEXTS OUTPUT_FOLDER "lexmote predict MODEL"

On a cluster, submit it with another master, and give each worker the program and the model.
"""

import sys

from pyspark import SparkConf, SparkContext


def main(texts: str, output: str, command: str) -> None:
    settings = SparkConf().setIfMissing("spark.master", "local[*]").set("spark.ui.enabled", "false")
    with SparkContext(appName="lexmote", conf=settings) as spark:
        spark.textFile(texts).pipe(f"{command} --threads 1", checkCode=True).saveAsTextFile(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
