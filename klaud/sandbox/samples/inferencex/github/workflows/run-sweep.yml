# A stand-in: the sandbox reads its triggers and inputs, and simulates its jobs.
name: Run Sweep
run-name: Run Sweep - ${{ github.event.pull_request.title || inputs.test-name }}
on:
  pull_request:
    types: [ready_for_review, synchronize, labeled, unlabeled]
    paths: [perf-changelog.yaml]
  workflow_dispatch:
    inputs:
      family: { type: string, required: true }
      test-name: { type: string, required: true }
concurrency:
  group: sweep-${{ github.event.pull_request.number }}-active
  cancel-in-progress: true
jobs:
  benchmark:
    if: ${{ !github.event.pull_request.draft }}
    runs-on: self-hosted
    steps:
      - run: bash ./runners/launch.sh
