import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.tools import ROOT


@pytest.mark.slow
def test_the_install_page_leads_to_a_passing_doctor_and_a_dry_run(tmp_path):
    page = (ROOT / "docs/install.md").read_text()
    rehearsal = re.search(r"(?s)## 2\. Rehearse.*?```sh\n(.*?)```", page)[1]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    done = subprocess.run(
        ["bash", "-c", rehearsal],
        env={"PATH": path, "TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=300,
        check=True,
    )

    assert "No check failed." in done.stdout
    assert "[dry run]" in done.stdout
    assert done.stderr == "klaud: stopped\n"
