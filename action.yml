name: klaud
description: Keeps the container images of a GPU benchmark repository current.
branding:
  icon: refresh-cw
  color: green

inputs:
  token:
    description: A personal access token. Leave empty when using an App.
    default: ""
  app-id:
    description: The id of a GitHub App installed on the repository.
    default: ""
  private-key:
    description: That App's private key.
    default: ""
  watch:
    description: Repeat passes until the time limit, instead of making one.
    default: "false"
  time-limit:
    description: With watch, when to stop. Keep it under the job's timeout-minutes.
    default: 350m
  dry-run:
    description: Print each bump's next write instead of making it.
    default: "false"
  family:
    description: Work on this family alone.
    default: ""

runs:
  using: composite
  steps:
    - name: Install klaud
      shell: bash
      run: |
        python3 -m venv "$RUNNER_TEMP/klaud"
        "$RUNNER_TEMP/klaud/bin/pip" install --quiet --disable-pip-version-check \
          -c "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
    - name: Run klaud
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        KLAUD_APP_ID: ${{ inputs.app-id }}
        KLAUD_APP_PRIVATE_KEY: ${{ inputs.private-key }}
        WATCH: ${{ inputs.watch }}
        TIME_LIMIT: ${{ inputs.time-limit }}
        DRY_RUN: ${{ inputs.dry-run }}
        FAMILY: ${{ inputs.family }}
      run: |
        args=(--time-limit "$TIME_LIMIT")
        if [ "$WATCH" = true ]; then args+=(--watch); fi
        if [ "$DRY_RUN" = true ]; then args+=(--dry-run); fi
        if [ -n "$FAMILY" ]; then args+=(--family "$FAMILY"); fi
        # exec, so that a cancellation's signals reach klaud.
        exec "$RUNNER_TEMP/klaud/bin/klaud" run "${args[@]}"
