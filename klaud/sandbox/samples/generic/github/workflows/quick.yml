# A stand-in: the sandbox reads its triggers and inputs, and simulates its jobs.
name: Quick check
run-name: ${{ inputs.label }}
on:
  workflow_dispatch:
    inputs:
      target: { type: string, required: true }
      users: { type: string, default: "1" }
      label: { type: string, default: manual }
jobs:
  benchmark:
    runs-on: self-hosted
    steps:
      - run: make quick
