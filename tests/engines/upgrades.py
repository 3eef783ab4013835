"""A bump of one made-up family, with its engine behind an index on disk."""

from textwrap import dedent, indent

import yaml

from klaud.config.load import parse_settings
from klaud.engines.library import Library
from klaud.engines.preflight import preflight
from klaud.images.reference import Image
from klaud.recipes.editcheck import check_edits
from klaud.recipes.files import Edited, Fetched, text_or_empty
from klaud.recipes.layouts import layout_for
from klaud.sandbox import repositories

RECIPE = "benchmarks/multi_node/srt-slurm-recipes/a.yaml"
SCRIPT = "benchmarks/single_node/fixed_seq_len/m_fp8_b200_sglang.sh"
MASTER = "configs/nvidia-master.yaml"
IMAGES = {
    "sglang": "lmsysorg/sglang",
    "vllm": "vllm/vllm-openai",
    "trt": "nvcr.io/nvidia/tensorrt-llm/release",
}
ENTRY = """
    {name}:
      image: {image}
      model: example/M
      model-prefix: m
      runner: b200
      precision: fp8
      framework: {framework}
      router: {{ name: dynamo-router, version: 1.0.0 }}
      multinode: {multinode}
      scenarios:
        fixed-seq-len:
        - {{ isl: 1, osl: 1, search-space: [{row}] }}
"""
WORKERS = (
    "{ conc-list: [1], decode: { num-worker: 1, tp: 1 }, "
    "prefill: { num-worker: 1, tp: 1, additional-settings: [CONFIG_FILE=recipes/a.yaml] } }"
)


def recipe(flags, head="", backend="sglang"):
    flags = indent(dedent(flags).strip(), " " * 6)
    return f"{head}\nbackend:\n  type: {backend}\n  {backend}_config:\n    decode:\n{flags}\n"


class Upgrade:
    """One family whose recipe or script is `text`. With None, the repository lacks the recipe."""

    def __init__(
        self, index, text, *, old="v0.1.0", new="v0.3.0", names="a", engine="sglang", files=None
    ):
        is_script = text and text.startswith("#!")
        self.path = SCRIPT.replace("sglang", engine) if is_script else RECIPE
        repository = IMAGES.get(engine, IMAGES["sglang"])
        shape = (
            {"framework": engine, "multinode": False, "row": "{ tp: 1, conc-list: [1] }"}
            if is_script
            else {"framework": f"dynamo-{engine}", "multinode": True, "row": WORKERS}
        )
        image = f"{repository}:{old}"
        master = "".join(dedent(ENTRY).format(name=name, image=image, **shape) for name in names)
        texts = {MASTER: master, self.path: text, **(files or {})}
        contents = repositories.sample() | {path: t.encode() for path, t in texts.items() if t}
        config = {"index": index.as_uri(), "upstream": (index / "upstream").as_uri()}
        self.settings = parse_settings(yaml.dump({"preset": "inferencex", "preflight": config}))
        self.files = Fetched(contents, contents)
        self.layout = layout_for(self.settings, self.files)
        self.family = self.layout.families(self.files)["a"]
        self.target = Image.parse(f"{repository}:{new}")
        self.library = Library(self.settings.preflight)

    async def run(self, guesses=False):
        given = self.family, self.files, self.layout, self.settings
        result = await preflight(*given, self.target, self.library, guesses=guesses)
        self.files = Edited(self.files, check_edits(result.edits, *given).changes)
        self.findings, self.text = result.findings, text_or_empty(self.files, self.path)
        return self


def publish(index, folder, files):
    """Put files where the upstream site would serve them."""
    for path, text in files.items():
        file = index / "upstream" / folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(dedent(text))
