"""The flags and variables that no edit may touch, and the values that none may write."""

import re
from collections.abc import Iterable

from klaud.recipes.yamltext import EditRefused

# Both are matched against a name in lower case, with dashes for underscores.
DEFINES_THE_BENCHMARK = re.compile(
    "|".join(
        [
            # Model
            r"(^|-)model(-path|-name|-id|-prefix)?$|^tokenizer(-path)?$|revision$|^load-format$",
            r"override-args$|^hf-overrides$|^hf-config|chat-template$|lora|generation-config$",
            # Precision
            r"quantiz|(^|-)quant(-|$)|dtype$|^precision$|^torchao",
            # Topology
            r"parallel-size|^(attn-|moe-|moe-dense-)?(tp|dp|ep|pp|cp|dcp|pcp)(-size)?$|^nnodes$",
            r"dp-att(ention|n)$|expert-parallel$|ep-moe$|context-parallel$|^disaggregation-mode$",
            r"^disaggregation-(prefill|decode)-(tp|dp|pp)$|^kv-transfer-config",
            # Speculation
            r"^spec(ulative)?-(algo|num|eagle|draft|config|accept|token|ngram|model|decoding|method)",
            r"speculative-tokens$|simulate-acc|^mtp$",
            # Workload, points and evals
            r"^(context-length|max-model-len|max-seq-len|isl|osl|conc|concurrency|duration)$",
            r"^(random|dataset)-|^num-prompts$|^max-concurrency$|^request-rate$|(^|-)evals?(-|$)",
            r"^(aiperf|bench|benchmark)-|(radix-cache|prefix-caching|hierarchical-cache)$",
            # Resources
            r"visible-devices$|^(num-)?(gpus|nodes)(-per-node)?$|^(slurm|sbatch|srun)-",
            r"^cpu-offload-gb$|^hicache-(size|ratio)$|^kv-offloading",
        ]
    )
)
LOADS_CODE = re.compile(
    "|".join(
        [
            r"^(ld|dyld|bash|pip|uv|conda|git|github|gh|actions|runner|node|perl5?|ruby|java)-",
            r"^python(?!unbuffered$|hashseed$|nousersite$)|^(env|ifs|ps4|shell|shellopts|home)$",
            r"^(cc|cxx|cudacxx|prompt-command|config|config-file|image|container)$|(^|-)(c|cxx|ld)flags$",
            r"(^|-)(path|home|dir|proxy|endpoint|url|so|lib|libs|library|preload|cmd|command)$",
            r"remote-code|plugin|middleware|-cls$|-class$|logits?-processor|custom-.*loader|hooks?$",
            r"insecure|pickle|injection|(^|-)patch|(^|-)script|external-.*(package|module)",
            r"^(nvcc|hipcc)-|^(hf|hugging-face-hub)-token$|api-key$|secret|password",
        ]
    )
)
NAME = {"flag": r"[A-Za-z][\w.-]{0,99}", "variable": r"[A-Za-z_]\w{0,99}"}
# One word that neither a shell nor YAML reads anything into: no path, option, quote or space.
VALUE = r"(-(?=\d))?\w[\w.,:+=-]{0,199}"
PIN = r"\w[\w./#:@+-]{0,399}"


def plain(name: str) -> str:
    """One spelling for `--Mem_Fraction` and `mem-fraction`."""
    return name.lstrip("-").lower().replace("_", "-")


def is_measured(name: str, more: Iterable[str] = ()) -> bool:
    name = plain(name)
    return bool(DEFINES_THE_BENCHMARK.search(name)) or any(re.search(p, name) for p in more)


def loads_code(name: str) -> bool:
    return bool(LOADS_CODE.search(plain(name)))


def require_inert(text: str, pattern: str) -> None:
    if not re.fullmatch(pattern, text, re.ASCII):
        raise EditRefused(f"{text[:60]!r} is not a plain word, so it could run code")
