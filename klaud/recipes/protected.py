"""The flags and variables that no edit may touch, and the values that none may write."""

import re
from collections.abc import Iterable

from klaud.errors import EditRefused

FORMAT = r"(?<![a-z])((mx|nv)?fp(4|8|16|32)|bf16|tf32|int[48]|w\d+a\d+)"
# Both are matched against a name in lower case, with dashes for underscores.
DEFINES_THE_BENCHMARK = re.compile(
    "|".join(
        [
            # Model
            r"(^|-)model(-path|-name|-id|-prefix)?$|^tokenizer(-path)?$|revision$|^load-format$",
            r"override-args$|^hf-overrides$|^hf-config|chat-template$|lora|generation-config$",
            r"chat-template-kwargs$|sampling-(params|defaults)$|sliding-window$|simulat|^dllm-",
            r"skip-softmax|(^|-)rope-(scaling|theta)$",
            # Files of further flags
            r"^(config|config-file|extra-llm-api-options|extra-engine-args)$",
            # Precision
            r"quantiz|(^|-)quant(-|$)|dtype$|^precision$|^torchao|(re|de)quant|kv-scales$",
            # A number format in a name, unless the setting only picks a kernel for that format.
            rf"{FORMAT}-(index|kv)|^(?!.*(backend|gemm|use-|kernel|marlin|allgather)).*{FORMAT}(-|$)",
            # Topology
            r"parallel-size|^(attn-|moe-|moe-dense-)?(tp|dp|ep|pp|cp|dcp|pcp)(-size)?$|^nnodes$",
            r"dp-att(ention|n)$|attention-dp$|expert-parallel$|-ep-moe$|context-parallel$|prefill-cp$",
            r"^disaggregation-mode$|^(num-)?(prefill|decode|agg)-(nodes|workers)$",
            r"^disaggregation-(prefill|decode)-(tp|dp|pp)$|^kv-transfer-config",
            r"(^|-)(tp|dp|ep|pp|cp|vp|dwdp)-size$|attn-tp$|cp-(strategy|mode)$|^dp[nl]$|^headless$",
            r"^enable-elastic-ep$|layer-partition$|^(encoder|language)-only$",
            # Speculation
            r"^spec(ulative)?-(algo|num|eagle|draft|config|accept|token|ngram|model|decoding|method)",
            r"speculative-tokens$|simulate-acc|^mtp$|spec-decod|draft-len$|nextn-predict",
            r"^speculative-(?!.*(backend|attention-mode)$)|eagle$|spec-tokens$|^num-spec",
            r"reasoning-effort$|thinking(-mode)?$",
            # Workload, points and evals
            r"^(context-length|max-model-len|max-seq-len|isl|osl|conc|concurrency|duration)$",
            r"^(random|dataset)-|^num-prompts$|^max-concurrency$|^request-rate$|(^|-)evals?(-|$)",
            r"^(aiperf|bench|benchmark)-|(radix-cache|prefix-caching|hierarchical-cache)$",
            r"block-reuse$|radix-(force|disable)|^(weka|agentic)-|auto-truncate$",
            # Resources
            r"visible-devices$|^(num-)?(gpus|nodes)(-per-node)?$|^(slurm|sbatch|srun)-",
            r"^cpu-offload-gb$|^hicache-(size|ratio)$|^kv-offloading|^offload-|memory-gb$",
            r"^enable-(hicache|lmcache|flexkv|hisparse)$|^hicache-.*fraction$|^device(-ids)?$",
            r"^base-gpu-id$|^gpu-id-step$",
        ]
    )
)
LOADS_CODE = re.compile(
    "|".join(
        [
            r"^(ld|dyld|bash|pip|uv|conda|git|github|gh|actions|runner|node|perl5?|ruby|java)-",
            r"^python(?!unbuffered$|hashseed$|nousersite$)|^(env|ifs|ps4|shell|shellopts|home)$",
            r"^(cc|cxx|cudacxx|prompt-command|sidecar(-args)?|image|container)$|(^|-)(c|cxx|ld)flags$",
            r"(^|-)(path|home|dir|proxy|endpoint|url|so|lib|libs|library|preload|cmd|command)$",
            r"remote-code|plugin|middleware|-cls$|-class(-|$)|logits?-processor|custom-.*loader|hooks?$",
            r"insecure|pickle|injection|(^|-)patch|(^|-)script|external-.*(package|module)",
            r"^(nvcc|hipcc)-|^(hf|hugging-face-hub)-token$|api-key$|secret|password",
        ]
    )
)
# Engines accept any unique prefix of a flag, so `--tensor-par` is as protected as these.
ABBREVIABLE = """
    model-path served-model-name tokenizer-path revision load-format json-model-override-args
    hf-overrides chat-template quantization dtype kv-cache-dtype tensor-parallel-size tp-size
    data-parallel-size dp-size expert-parallel-size ep-size pipeline-parallel-size pp-size nnodes
    enable-dp-attention enable-expert-parallel disaggregation-mode kv-transfer-config
    speculative-algorithm speculative-config speculative-num-steps speculative-eagle-topk
    speculative-num-draft-tokens speculative-draft-model-path context-length max-model-len
    disable-radix-cache enable-prefix-caching no-enable-prefix-caching enable-hierarchical-cache
    cpu-offload-gb trust-remote-code config worker-cls worker-extension-cls scheduler-cls middleware
    tool-parser-plugin logits-processors download-dir
""".split()  # noqa: SIM905
SYNONYMS = {"tensor-parallel": "tp", "data-parallel": "dp", "expert-parallel": "ep"}
SYNONYMS |= {"pipeline-parallel": "pp", "sglang-": "sgl-"}
NEGATIONS = {"disable", "disabled", "no", "not", "skip", "without"}
NAME = {"flag": r"[A-Za-z][\w.-]{0,99}", "variable": r"[A-Za-z_]\w{0,99}"}
# One word that neither a shell nor YAML reads anything into: no path, option, quote or space.
VALUE = r"((-(?=\d))?\w[\w.,:+=-]{0,199})?"
PIN = r"\w[\w./#:@+-]{0,399}"


def plain(name: str) -> str:
    """One spelling for `--Mem_Fraction` and `mem-fraction`."""
    return name.lstrip("-").lower().replace("_", "-")


def is_negative(name: str) -> bool:
    return len(NEGATIONS.intersection(plain(name).split("-"))) % 2 == 1


def is_measured(name: str, more: Iterable[str] = ()) -> bool:
    patterns = [DEFINES_THE_BENCHMARK.pattern, *more]
    return any(re.search(pattern, meant) for meant in _meanings(name) for pattern in patterns)


def loads_code(name: str) -> bool:
    return any(LOADS_CODE.search(meant) for meant in _meanings(name))


def same_setting(old: str, new: str) -> bool:
    """Whether `new` only spells `old` out, or by another of its names: `tp` and `tp-size`."""

    def short(name: str) -> str:
        for long, brief in SYNONYMS.items():
            name = name.replace(long, brief)
        # Engines have renamed these two switches more than once.
        return re.sub(r".*-(thinking|reasoning-effort)$", r"\1", name)

    was, now = plain(old), plain(new)
    if is_negative(was) != is_negative(now):
        return False
    spelled_out = now.startswith(was) and now in ABBREVIABLE and was not in ABBREVIABLE
    return spelled_out or short(was).removesuffix("-size") == short(now).removesuffix("-size")


def require_inert(text: str, pattern: str) -> None:
    if not re.fullmatch(pattern, text, re.ASCII):
        raise EditRefused(f"{text[:60]!r} is not a plain word, so it could run code")


def _meanings(name: str) -> list[str]:
    """The name, each key of a dotted one, and the flags that it could abbreviate."""
    keys = plain(name).split(".")
    return [".".join(keys), *keys, *(flag for flag in ABBREVIABLE if flag.startswith(keys[0]))]
