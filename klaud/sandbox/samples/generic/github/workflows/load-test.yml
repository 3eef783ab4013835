# A stand-in: the sandbox reads its triggers and inputs, and simulates its jobs.
name: Load test
run-name: ${{ inputs.label }}
on:
  workflow_dispatch:
    inputs:
      target: { type: string, required: true }
      label: { type: string, default: manual }
jobs:
  benchmark:
    runs-on: self-hosted
    steps:
      - run: make load-test
