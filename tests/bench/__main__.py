"""Prints each figure. docs/benchmarks.md gives the methods."""

import argparse
import asyncio
import os
import platform
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench import action, commands, discovery, growth, passes, results, story, wheels

BENCHMARKS = {
    "help": commands.start_up,
    "triage": commands.triage,
    "plan": commands.plan,
    "discovery": discovery.discovery,
    "preflight": commands.preflight,
    "compare": results.compare,
    "passes": passes.quiet_passes,
    "story": story.first_story,
    "families": growth.families,
    "jobs": growth.jobs,
    "points": growth.points,
    "log": growth.log_size,
    "records": growth.ended_records,
    # Last, because it alone needs a network.
    "action": action.start_up,
}


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}")
    parser.add_argument(
        "--wheels", nargs="*", type=Path, default=[], help="of SGLang or vLLM, for `preflight`"
    )
    arguments = parser.parse_args()
    for name in set(arguments.names) - BENCHMARKS.keys():
        parser.error(f"no benchmark is named {name}; choose from {', '.join(BENCHMARKS)}")
    for wheel in arguments.wheels:
        if not (wheel.is_file() and wheels.engine_of(wheel)):
            parser.error(f"{wheel} is not a wheel of SGLang or vLLM")
    return arguments


async def main():
    arguments = parse_arguments()
    benchmarks = BENCHMARKS | {"preflight": partial(commands.preflight, given=arguments.wheels)}
    print(
        f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, load {os.getloadavg()[0]:.1f} at the start.\n"
    )
    print("| Benchmark | Figure | Measured |\n|---|---|---|")
    for name in arguments.names or benchmarks:
        with TemporaryDirectory() as folder:
            async for figure in benchmarks[name](Path(folder)):
                print(f"| `{name}` | {figure.name} | {figure.measured} |", flush=True)


if __name__ == "__main__":
    asyncio.run(main())
