# A stand-in: the sandbox reads its triggers and inputs, and simulates its jobs.
name: Benchmark
run-name: ${{ inputs.label }}
on:
  workflow_dispatch:
    inputs:
      image: { type: string, required: true }
      label: { type: string, default: manual }
jobs:
  benchmark:
    runs-on: [self-hosted, gpu]
    steps:
      - run: make benchmark
      - uses: actions/upload-artifact@v4
        with: { name: results, path: results/ }
