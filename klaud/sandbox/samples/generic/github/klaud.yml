# A made-up repository with no preset: everything that klaud knows of it is here.
benchmarks:
  files: ["suites/*.yml"]
  families: targets.*
  name: id
  image: server.container
  copies: [warmup.container]
  hardware: machine.gpu
  cluster: machine.pool
  concurrency: load.users
  axes: { prompt: load.prompt-tokens }
  flags: server.options
  variables: server.env
  script: server.script

images:
  pin: tag

smoke:
  workflow: quick.yml
  inputs: { target: "{family}", users: "{selection}", label: "{token}" }

sweep:
  workflow: load-test.yml
  trigger: dispatch
  inputs: { target: "{family}", label: "{token}" }

jobs:
  benchmark: ^benchmark

results:
  artifacts: ^result_
  metrics:
    tokens: { field: tokens_per_s, better: higher, unit: tok/s }
    ttft: { field: latency.ttft_s, better: lower, unit: ms, scale: 1000 }

baseline:
  source: file
  file: published/{family}.json
