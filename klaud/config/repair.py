"""What a repair may change."""

from klaud.config.section import Pattern, Section

# Matched against a flag or variable in lower case, with dashes for underscores.
WHAT_IS_MEASURED = [
    r"^(served-)?model(-path|-name)?$|^tokenizer(-path)?$|^revision$",
    r"^quantization$|dtype$",
    r"parallel-size$|^(tp|dp|ep|pp|cp|dcp|pcp)(-size)?$|^nnodes$|dp-attention$|expert-parallel$",
    r"^disaggregation-mode$|visible-devices$",
    r"^speculative-(algo|num|eagle|draft|config)|simulate-acc",
    r"^(context-length|max-model-len)$",
    r"^(ld-preload|ld-library-path|pythonpath|pythonstartup|path|bash-env)$",
]


class Repairs(Section):
    protected: list[Pattern] = WHAT_IS_MEASURED
    """Flags and variables that no edit may set or drop: they define what is measured."""
    memory_step: float = 0.05
    """How far one repair moves the GPU memory fraction."""
    memory_floor: float = 0.7
    """The lowest memory fraction that a repair sets."""
