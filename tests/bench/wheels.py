"""Engine wheels for preflight to read."""

import random
import zipfile
from pathlib import Path

from klaud.engines.readers import READERS
from klaud.sandbox.wheels import zipped

# The largest SGLang release that was measured has 68 MB of Python in 4,719 files.
FILES, FILE_BYTES, FLAGS, VARIABLES = 4700, 14_500, 700, 800
FLAG = "--port"


def engine_of(wheel):
    return READERS.get(wheel.name.partition("-")[0])


def write_smallest(folder, name):
    """One flag and nothing else, so that comparing a wheel with it reads one surface."""
    wheel = folder / f"{name}-0.zip"
    wheel.write_bytes(zipped({READERS[name].marker: _server_args([FLAG])}))
    return wheel


def write_large(folder):
    """Laid out as SGLang is, with the standard library's code as the bulk of its files."""
    chance = random.Random(1)
    library = sorted(Path(random.__file__).parent.glob("*.py"))
    filler = b"".join(file.read_bytes() for file in library)
    flags = [FLAG, *(f"--setting-{number}" for number in range(FLAGS))]
    variables = [f"SGLANG_SETTING_{number}" for number in range(VARIABLES)]
    declared = "".join(f"    {name} = EnvBool(False)\n" for name in variables)
    wheel = folder / "sglang-generated.whl"
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(READERS["sglang"].marker, _server_args(flags))
        archive.writestr("sglang/srt/environ.py", f"class Envs:\n{declared}")
        for number in range(FILES):
            start = chance.randrange(len(filler) - FILE_BYTES)
            use = f'ON = os.getenv("SGLANG_LAYER_{number}")\n' if number < VARIABLES else ""
            content = use.encode() + filler[start : start + FILE_BYTES]
            archive.writestr(f"sglang/srt/layers/layer{number}.py", content)
    return wheel


def _server_args(flags):
    keywords = f"type=str, choices=['auto', 'fast'], help={'What this setting does. ' * 8!r}"
    calls = "".join(f"        parser.add_argument({flag!r}, {keywords})\n" for flag in flags)
    return f"class ServerArgs:\n    def add_cli_args(parser):\n{calls}"
