name: heron-1p6d-c45
model:
  path: heron-120b-fp4
  container: "lmsysorg/sglang:v0.5.17-cu130"
identity:
  container:
    image: lmsysorg/sglang:v0.5.17-cu130
  frameworks:
    dynamo: 1.4.0
    sglang: 0.5.17
resources:
  gpus_per_node: 4
  prefill_nodes: 2
  decode_nodes: 6
dynamo:
  install: true
  version: 1.4.0
backend:
  type: sglang
  prefill_environment:
    PYTHONUNBUFFERED: '1'
  decode_environment:
    PYTHONUNBUFFERED: '1'
  sglang_config:
    prefill:
      tensor-parallel-size: 8
      mem-fraction-static: 0.8
    decode:
      tensor-parallel-size: 4
      cuda-graph-max-bs: 16
      mem-fraction-static: 0.9  # the rest is for CUDA graphs
