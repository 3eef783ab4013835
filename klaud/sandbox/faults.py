"""Failures that have nothing to do with the commit. Scenarios and tests inject them."""

from klaud.sandbox.engine import Fault, traceback

DOWNLOAD_TIMEOUT = Fault(
    "Collecting aiperf\n"
    + traceback(
        "pip/_vendor/urllib3/response.py",
        "_error_catcher",
        "pip._vendor.urllib3.exceptions.ReadTimeoutError: "
        "HTTPSConnectionPool(host='pkgs.example.org', port=443): Read timed out.",
    ),
    "benchmark.out",
    minutes=40,
)
DNS = Fault(
    "fatal: unable to access 'https://git.example.org/launcher.git/': "
    "Could not resolve host: git.example.org",
    None,
    minutes=2,
)
MISSING_WEIGHTS = Fault("ERROR: model path /models/weights does not exist", minutes=3)
UNEXPLAINED = Fault("", None)
RUNNER_LOST = Fault(
    "",
    None,
    annotation="The self-hosted runner lost communication with the server.",
    has_log=False,
)
TIME_LIMIT = Fault(
    "",
    None,
    minutes=480,
    conclusion="cancelled",
    annotation="The job has exceeded the maximum execution time of 8h0m0s",
)
