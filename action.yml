name: klaud
description: Keeps the container images of a GPU benchmark repository current.
branding:
  icon: refresh-cw
  color: green

inputs:
  command:
    description: >-
      `run` makes a pass, `triage` explains a run, and `doctor` checks the installation and fails
      the job if a check fails.
    default: run
  token:
    description: A personal access token. Leave empty when using an App.
    default: ""
  app-id:
    description: The id of a GitHub App installed on the repository.
    default: ""
  private-key:
    description: That App's private key.
    default: ""
  capacity-key:
    description: The key of the capacity source, if the config names one.
    default: ""
  model-key:
    description: >-
      The key of the language model, if the config names one. Any value installs `klaud[llm]`, so
      give `none` for a server that needs no key.
    default: ""
  watch:
    description: For `run`. Repeat passes until the time limit, instead of making one.
    default: "false"
  time-limit:
    description: For `run`. When to stop. Keep it under the job's timeout-minutes.
    default: 350m
  dry-run:
    description: For `run`. Print each bump's next write instead of making it.
    default: "false"
  family:
    description: For `run`. Work on this family alone.
    default: ""
  run-id:
    description: For `triage`. The run whose failures get a comment.
    default: ""
  rerun:
    description: For `triage`. Rerun the failed jobs if a rerun can help.
    default: "false"

runs:
  using: composite
  steps:
    # -I keeps the working directory, which is the target's checkout, off Python's import path.
    - name: Look for Python 3.11 with venv
      id: python
      shell: bash
      run: |
        if ! python3 -I -c 'import ensurepip, sys, venv; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
          echo "missing=true" >> "$GITHUB_OUTPUT"
        fi
    - if: steps.python.outputs.missing
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
    - name: Install klaud
      shell: bash
      env:
        EXTRAS: ${{ inputs.model-key != '' && '[llm]' || '' }}
      run: |
        # A job that uses the action twice installs it once.
        installed="$RUNNER_TEMP/klaud/installed$EXTRAS"
        if [ ! -e "$installed" ]; then
          python3 -I -m venv "$RUNNER_TEMP/klaud"
          cd "$GITHUB_ACTION_PATH"
          "$RUNNER_TEMP/klaud/bin/pip" install --quiet --disable-pip-version-check --no-compile \
            -c constraints.txt ".$EXTRAS"
          touch "$installed"
        fi
    - name: Run klaud
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        KLAUD_APP_ID: ${{ inputs.app-id }}
        KLAUD_APP_PRIVATE_KEY: ${{ inputs.private-key }}
        KLAUD_CAPACITY_KEY: ${{ inputs.capacity-key }}
        KLAUD_MODEL_KEY: ${{ inputs.model-key }}
        COMMAND: ${{ inputs.command }}
        WATCH: ${{ inputs.watch }}
        TIME_LIMIT: ${{ inputs.time-limit }}
        DRY_RUN: ${{ inputs.dry-run }}
        FAMILY: ${{ inputs.family }}
        RUN_ID: ${{ inputs.run-id }}
        RERUN: ${{ inputs.rerun }}
      run: |
        args=("$COMMAND")
        case "$COMMAND" in
          run)
            args+=("--time-limit=$TIME_LIMIT")
            if [ "$WATCH" = true ]; then args+=(--watch); fi
            if [ "$DRY_RUN" = true ]; then args+=(--dry-run); fi
            if [ -n "$FAMILY" ]; then args+=("--family=$FAMILY"); fi
            ;;
          triage)
            args+=("--run=$RUN_ID" --comment)
            if [ "$RERUN" = true ]; then args+=(--rerun); fi
            ;;
          doctor) args+=(--strict) ;;
          *)
            echo "klaud: the input 'command' must be run, doctor or triage" >&2
            exit 2
            ;;
        esac
        # exec, so that a cancellation's signals reach klaud.
        exec "$RUNNER_TEMP/klaud/bin/klaud" "${args[@]}"
