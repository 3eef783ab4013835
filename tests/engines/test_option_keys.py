"""Keys of an option file that outlive their field, or whose advice is outside their description."""

import io
from textwrap import dedent, indent

import pytest

from klaud.engines.comparison import Comparison
from klaud.engines.findings import Item
from klaud.engines.readers import READERS
from tests.engines.sources import archive

EARLY = '@model_validator(mode="before")\ndef tidy(cls, raw):\n'


def version(body="", *, module="", serve="", flags='"--config", "--extra_llm_api_options"'):
    arguments = dedent("""
        class Pool(BaseModel, extra="forbid"):
            lanes: int = 1

        class TorchLlmArgs(BaseModel, extra="forbid"):
            pool: Pool = None
            tracks: int = 1
    """)
    files = {
        "tensorrt_llm/commands/serve.py": f"@click.option({flags})\ndef serve(): ...\n{serve}",
        "tensorrt_llm/llmapi/llm_args.py": f"{arguments}{indent(body, '    ')}\n{module}",
    }
    return READERS["trt"].read(io.BytesIO(archive(files)), "1")


def finding(new, old, item="--config.lanes=2"):
    return Comparison(new, old).finding(Item.parse(item))


@pytest.mark.parametrize(
    "source",
    [
        {
            "body": f"{EARLY} raw = dict(raw)\n for one in RETIRED & set(raw): raw.pop(one)",
            "module": 'REASONS = {"lanes": explain}\nRETIRED = frozenset(REASONS)',
        },
        {"body": f'{EARLY} for one in ("lanes", "rails"): raw.pop(one, None)'},
        {"body": f'OLD: ClassVar = ["lanes"]\n{EARLY} for one in cls.OLD: raw.pop(one, None)'},
        {"module": 'def update_llm_args_with_extra_dict(raw): raw["tracks"] = raw.pop("lanes")'},
        {"serve": 'def take(raw, name): return raw.pop(name)\ndef start(raw): take(raw, "lanes")'},
    ],
    ids=["table", "loop", "class-table", "merger", "helper"],
)
def test_a_key_that_the_engine_takes_out_itself_is_not_called_removed(source):
    old, new = version("lanes: int = 1\nwidth: int = 1"), version(**source)

    assert finding(new, old).change == "unknown"
    assert finding(new, old, "--config.width=2").change == "removed"


def test_no_key_is_called_removed_where_the_list_of_dropped_keys_cannot_be_read():
    new = version(f"{EARLY} for one in registry.retired(): raw.pop(one, None)")

    assert finding(new, version("lanes: int = 1")).change == "unknown"


@pytest.mark.parametrize(
    ("body", "replacement"),
    [
        ('lanes: int = Field(description="A count.", deprecated="Use tracks instead.")', "tracks"),
        ('lanes: int = Field(deprecated="Use pool.lanes instead.")', "pool.lanes"),
        (
            'lanes: int = Field(deprecated=True, description="An alias of pool.lanes.")',
            "pool.lanes",
        ),
        (f'lanes: int = 1\n{EARLY} warn("Args: `lanes` is deprecated. Use `tracks`.")', "tracks"),
        ('lanes: int = Field(deprecated="Use pool.absent instead.")', None),
        ('lanes: int = Field(deprecated="Use elsewhere.lanes instead.")', None),
    ],
)
def test_a_deprecation_names_the_replacement_before_and_after_the_key_goes(body, replacement):
    deprecated, named = version(body), replacement and f"--config.{replacement}"

    before, after = finding(deprecated, deprecated), finding(version(), deprecated)

    assert (before.change, before.replacement) == ("deprecated-alias", named)
    assert (after.change, after.replacement) == ("renamed" if named else "removed", named)


@pytest.mark.parametrize(
    "body",
    [
        "lanes: int = Field(deprecated=False)",
        "lanes: int = Field(deprecated=None)",
        f'lanes: int = 1\n{EARLY} warn("`spare_lanes` is deprecated. Use `lanes`.")',
    ],
)
def test_a_key_that_nothing_deprecates_is_unchanged(body):
    assert finding(version(body), version(body)).change == "unchanged"


def test_a_key_is_found_in_a_version_that_has_no_config_flag():
    old = version("lanes: int = 1", flags='"--extra_llm_api_options"')

    assert finding(version(), old).change == "removed"
    assert finding(old, version(), "--config=options.yml").change == "renamed"
