# Generated from templates/workflows/ by `make generate`.
name: klaud wake

# A workflow on `pull_request` is read from the pull request, so this one has no secret and no
# permission. Its ending starts klaud.yml, which is read from the default branch.
on:
  pull_request:
    types: [labeled, unlabeled, closed, synchronize, ready_for_review]

permissions: {}

jobs:
  wake:
    name: Wake klaud
    # klaud's own status labels are not in this list. A skipped job wakes nothing and costs nothing.
    if: >-
      vars.KLAUD_ENABLED == 'true' &&
      (github.event.action == 'closed' ||
      (github.event.label && contains(fromJSON('["klaud", "klaud-triage", "klaud-handoff", "full-sweep-fail-fast", "full-sweep-enabled", "non-canary-full-sweep-enabled", "full-sweep-fail-fast-no-canary", "sweep-enabled"]'), github.event.label.name)) ||
      (!github.event.label && contains(github.event.pull_request.labels.*.name, 'klaud')))
    runs-on: ${{ vars.KLAUD_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 5
    steps:
      - run: echo "klaud.yml starts when this job ends."
