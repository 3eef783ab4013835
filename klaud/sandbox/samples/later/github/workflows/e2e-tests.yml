# A stand-in: the sandbox reads its triggers and inputs, and simulates its jobs.
name: End-to-End Tests
run-name: Test - ${{ inputs.test-name }}
on:
  workflow_dispatch:
    inputs:
      ref: { type: string, required: true }
      generate-cli-command: { type: string, required: true }
      test-name: { type: string, required: true }
      fail-fast: { type: boolean, default: false }
      klaud-run: { type: boolean, default: false }
jobs:
  benchmark:
    runs-on: self-hosted
    steps:
      - run: bash ./runners/launch.sh
