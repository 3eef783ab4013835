# A stand-in: the sandbox reads its triggers, and simulates its jobs.
name: GPU tests
on:
  pull_request:
    paths: ["deploy/**"]
jobs:
  serve:
    runs-on: [self-hosted, gpu]
    steps:
      - run: make serve-and-query
