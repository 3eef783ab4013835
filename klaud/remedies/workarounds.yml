# Changes that others found to be needed in certain versions of an engine.
#
# kind      failure: a repair for a failure whose quoted lines or traceback files match `signature`.
#           retired: made in the first commit, since the engine ignores `needs` and fails on nothing.
#           slowdown: named in the pull request, and made if the sweep confirms a regression.
# versions  The releases that need it. An upper bound is the first release known not to.
# hardware  Searched for in the family's hardware, as `model` is in the identity of its points.
# needs     Variables that the recipe must have switched on.

- kind: failure
  engine: sglang
  versions: ">=0.5.12,<0.5.13"
  hardware: b[23]00
  signature: deepgemm/.*runtime_utils\.hpp.*ILLEGAL_ADDRESS
  edits: [{flag: --fp8-gemm-backend, set: cutlass}]
  source: https://github.com/sgl-project/sglang/issues/25551

- kind: failure
  engine: sglang
  versions: ">=0.5.12,<0.5.13"
  hardware: b300
  signature: Only SM 10\.x and 11\.x are supported
  edits: [{flag: --mm-attention-backend, set: triton_attn}]
  source: https://github.com/sgl-project/sglang/issues/25564

- kind: failure
  engine: vllm
  versions: ">=0.20"
  signature: No available memory for the cache blocks
  edits: [{variable: VLLM_MEMORY_PROFILER_ESTIMATE_CUDAGRAPHS, set: 0}]
  source: https://github.com/SemiAnalysisAI/InferenceX/pull/1395

# The fault came and went between two releases, so only nightlies have it.
- kind: failure
  engine: vllm
  versions: ">0.24,<0.25"
  signature: trtllm_mnnvl_ar\.py
  edits: [{variable: VLLM_FLASHINFER_ALLREDUCE_BACKEND, set: trtllm}]
  source: https://github.com/vllm-project/vllm/issues/47284

# The variable is still declared, but the choice of a backend no longer reads it.
- kind: retired
  engine: vllm
  versions: ">=0.19"
  needs: [VLLM_ROCM_USE_AITER, VLLM_ROCM_USE_AITER_UNIFIED_ATTENTION]
  edits:
    - {flag: --attention-backend, set: ROCM_AITER_UNIFIED_ATTN}
    - {variable: VLLM_ROCM_USE_AITER_UNIFIED_ATTENTION, drop: true}
  source: https://github.com/vllm-project/vllm/blob/v0.20.2/vllm/platforms/rocm.py#L357

- kind: slowdown
  engine: vllm
  versions: ">=0.19"
  needs: [VLLM_ROCM_USE_AITER]
  model: minimax-?m2|qwen3-?vl|glm-?4
  edits: [{flag: --attention-backend, set: ROCM_AITER_FA}]
  source: https://github.com/vllm-project/vllm/issues/46596

- kind: slowdown
  engine: vllm
  versions: ">=0.12,<0.24"
  hardware: h[12]00
  model: gpt-?oss
  edits: [{variable: VLLM_MXFP4_USE_MARLIN, set: 1}]
  source: https://github.com/SemiAnalysisAI/InferenceX/pull/327
