# A made-up repository that builds its own image on top of the engine's.
benchmarks:
  files: [server/Dockerfile]
  images: [lmsysorg/sglang]

build:
  workflow: build.yml
  inputs: { label: "{token}" }

smoke:
  enabled: false

sweep:
  workflow: benchmark.yml
  trigger: dispatch
  inputs: { image: "{built}", label: "{token}" }
