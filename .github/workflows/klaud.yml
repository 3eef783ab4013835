# Generated from templates/workflows/ by `make generate`.
name: klaud

# An event only wakes a pass, which reads everything from GitHub. A lost or repeated one is harmless.
on: # zizmor: ignore[dangerous-triggers] only the default branch is checked out, and none of it is run
  schedule:
    - cron: "17,47 * * * *"
  workflow_run:
    workflows: ["End-to-End Tests", "Run Sweep"]
    types: [completed]
  # Unlike pull_request, it fires for a pull request that has conflicts.
  pull_request_target:
    types: [labeled, unlabeled, closed, synchronize, ready_for_review]
  issue_comment:
    types: [created]
  workflow_dispatch:
    inputs:
      mode:
        description: One pass, passes for six hours, a pass that writes nothing, or a check-up
        type: choice
        options: [pass, watch, dry-run, doctor]
        default: pass
      family:
        description: Work on this family alone
        type: string

permissions: {}

jobs:
  pass:
    name: Pass
    # klaud's own writes are told apart by what they are, never by who made them: its token may be
    # a maintainer's. Its status labels are not in this list, and its comments start with a marker.
    if: >-
      vars.KLAUD_ENABLED == 'true' &&
      github.event.workflow_run.conclusion != 'skipped' &&
      (!github.event.pull_request || github.event.action == 'closed' ||
      (github.event.label && contains(fromJSON('["klaud", "klaud-triage", "klaud-handoff", "full-sweep-fail-fast", "full-sweep-enabled", "non-canary-full-sweep-enabled", "full-sweep-fail-fast-no-canary", "sweep-enabled"]'), github.event.label.name)) ||
      (!github.event.label && contains(github.event.pull_request.labels.*.name, 'klaud'))) &&
      (!github.event.comment || (contains(github.event.comment.body, '/klaud') &&
      !startsWith(github.event.comment.body, '<!-- klaud:')))
    runs-on: ubuntu-latest
    permissions:
      contents: read # for the checkout; klaud acts with its own token
    # On the job, so that an event which is filtered out displaces no waiting pass.
    concurrency:
      group: klaud-${{ (inputs.mode == 'dry-run' || inputs.mode == 'doctor') && 'reads' || 'writes' }}
    timeout-minutes: ${{ inputs.mode == 'watch' && 360 || 60 }}
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      - uses: ./
        with:
          # Set either the token, or the App's id and key.
          token: ${{ secrets.KLAUD_TOKEN }}
          app-id: ${{ vars.KLAUD_APP_ID }}
          private-key: ${{ secrets.KLAUD_APP_PRIVATE_KEY }}
          capacity-key: ${{ secrets.KLAUD_CAPACITY_KEY }}
          model-key: ${{ secrets.KLAUD_MODEL_KEY }}
          command: ${{ inputs.mode == 'doctor' && 'doctor' || 'run' }}
          watch: ${{ inputs.mode == 'watch' }}
          dry-run: ${{ inputs.mode == 'dry-run' }}
          family: ${{ inputs.family }}
          time-limit: ${{ inputs.mode == 'watch' && '350m' || '50m' }}
