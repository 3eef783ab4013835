schema: 2

base:
  identity:
    container: {}  # the launcher fills it in
    frameworks:
      sglang: 0.5.17
  resources:
    gpus_per_node: 4
  dynamo:
    install: true
    source:
      rev: 0123456789abcdef0123456789abcdef01234567
  engine: sglang
  roles:
    prefill:
      nodes: 2
      env: &environment
        PYTHONUNBUFFERED: '1'
      args:
        tensor-parallel-size: 8
        mem-fraction-static: 0.8
    decode:
      nodes: 4
      env: *environment
      args:
        tensor-parallel-size: 4
        cuda-graph-max-bs: 16
        mem-fraction-static: 0.9

override_1p6d:
  roles:
    decode:
      nodes: 6
      args: { cuda-graph-max-bs: 8 }
