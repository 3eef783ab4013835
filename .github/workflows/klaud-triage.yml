# Generated from templates/workflows/ by `make generate`.
name: klaud triage

# It runs from the default branch, and reads a fork's logs only as data.
on: # zizmor: ignore[dangerous-triggers] only the default branch is checked out, and none of it is run
  workflow_run:
    workflows: ["End-to-End Tests", "Run Sweep"]
    types: [completed]

permissions: {}

jobs:
  triage:
    name: Triage
    # Passing runs turn the comment green. klaud reports on its own bumps by itself.
    if: >-
      vars.KLAUD_ENABLED == 'true' &&
      github.event.workflow_run.conclusion != 'skipped' &&
      github.event.workflow_run.event != 'workflow_dispatch' &&
      !startsWith(github.event.workflow_run.head_branch, 'klaud/bump-')
    runs-on: ${{ vars.KLAUD_RUNNER || 'ubuntu-latest' }}
    permissions:
      actions: read # jobs, logs and artifacts; a rerun needs `write`
      checks: read # why a job was cancelled or lost
      contents: read # your rules in .github/klaud.yml
      pull-requests: write # the comment
    # One writer for each comment.
    concurrency:
      group: >-
        klaud-triage-${{ github.event.workflow_run.workflow_id }}-${{
        github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      - uses: ./
        with:
          command: triage
          run-id: ${{ github.event.workflow_run.id }}
          token: ${{ github.token }}
          # Reruns the failed jobs once when all are infrastructure that a rerun can cure: never for
          # a fork, and never more than five. To turn it on, also set `actions: write` above.
          rerun: false
