# A stand-in: the sandbox reads its triggers and inputs, and simulates its jobs.
name: Build
run-name: ${{ inputs.label }}
on:
  workflow_dispatch:
    inputs:
      label: { type: string, default: manual }
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - run: docker buildx build --push --metadata-file metadata.json server
      - uses: actions/upload-artifact@v4
        with: { name: metadata, path: metadata.json }
