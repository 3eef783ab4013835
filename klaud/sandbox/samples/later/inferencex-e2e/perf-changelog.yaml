- config-keys:
    - heron-fp4-gb200-dynamo-sglang-agentic
  description:
    - "Add Heron on GB200."
  pr-link: https://git.example.org/benchmarks/pull/1
