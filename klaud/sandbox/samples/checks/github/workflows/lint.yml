# A stand-in: the sandbox reads its triggers, and simulates its jobs.
name: Lint
on: [push, pull_request]
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - run: make lint
