"""Runs Vowpal Wabbit's command line, and prints its time in seconds, excluding Python's startup.

usage: vowpal_wabbit.py ARGUMENT...
"""

import sys
import time

from vowpalwabbit import Workspace

start = time.perf_counter()
Workspace(arg_list=sys.argv[1:]).finish()
print(time.perf_counter() - start)
