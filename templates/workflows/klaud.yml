name: klaud

# Each event only wakes a pass, so a lost or repeated one changes nothing.
on:
  schedule:
    - cron: "17,47 * * * *"
  workflow_run:
    workflows: [End-to-End Tests, Run Sweep]
    types: [completed]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: klaud

jobs:
  pass:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: OWNER/klaud@REF # where you publish the action
        with:
          token: ${{ secrets.KLAUD_TOKEN }}
