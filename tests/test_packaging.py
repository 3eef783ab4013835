import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_holds_every_package():
    """They are listed by hand, because `templates/` is mapped into `klaud`."""
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {
        ".".join(init.parent.relative_to(ROOT).parts) for init in ROOT.glob("klaud/**/__init__.py")
    }
    assert set(listed) == found | {"klaud.templates"}
