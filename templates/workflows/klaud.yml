name: klaud

# An event only wakes a pass, which reads everything from GitHub. A lost or repeated one is harmless.
on: # zizmor: ignore[dangerous-triggers] only the default branch is checked out, and none of it is run
  schedule:
    - cron: "17,47 * * * *"
  workflow_run:
    # The benchmarks, and klaud-wake.yml, which passes on what people do to pull requests.
    workflows: [SWEEPS, "klaud wake"]
    types: [completed]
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
    # klaud's own comments are known by their marker, not by their author: its token may be a
    # maintainer's.
    if: >-
      vars.KLAUD_ENABLED != 'false' &&
      github.event.workflow_run.conclusion != 'skipped' &&
      (!github.event.comment || (contains(github.event.comment.body, '/klaud') &&
      !startsWith(github.event.comment.body, '<!-- klaud:')))
    runs-on: ${{ vars.KLAUD_RUNNER || 'ubuntu-latest' }}
    permissions:
      contents: read # for the checkout; klaud acts with its own token
    # A newer job replaces the one that waits in its group. That loses nothing among events, but a
    # manual run has inputs, so it shares a group only with its like. Passes may overlap safely.
    concurrency:
      group: klaud-${{ inputs.mode || 'event' }}-${{ inputs.family }}
    timeout-minutes: ${{ inputs.mode == 'watch' && 360 || 60 }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      - uses: OWNER/klaud@REF
        with:
          # Set either the token, or the App's id and key.
          token: ${{ secrets.KLAUD_TOKEN }}
          app-id: ${{ vars.KLAUD_APP_ID }}
          private-key: ${{ secrets.KLAUD_APP_PRIVATE_KEY }}
          capacity-key: ${{ secrets.KLAUD_CAPACITY_KEY }}
          model-key: ${{ secrets.KLAUD_MODEL_KEY }}
          registry-logins: ${{ secrets.KLAUD_REGISTRY_LOGINS }}
          command: ${{ inputs.mode == 'doctor' && 'doctor' || 'run' }}
          watch: ${{ inputs.mode == 'watch' }}
          dry-run: ${{ inputs.mode == 'dry-run' }}
          family: ${{ inputs.family }}
          time-limit: ${{ inputs.mode == 'watch' && '350m' || '50m' }}
