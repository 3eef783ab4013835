"""Runs a command, and writes its time and peak memory to the descriptor named first.

A child's peak starts at its parent's size, so the parent must be this small.
"""

import os
import sys
import time

report, *command = sys.argv[1:]
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
seconds = time.perf_counter() - began
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
os.write(int(report), f"{seconds} {usage.ru_utime + usage.ru_stime} {peak / 1e6}".encode())
sys.exit(os.waitstatus_to_exitcode(status))
