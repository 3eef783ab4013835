schema: 2
engine: vllm
roles:
  agg:
    nodes: 1
    args:
      gpu-memory-utilization: 0.9
      max-num-seqs: 256
