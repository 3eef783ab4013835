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
  registry-logins:
    description: >-
      Logins for container registries, one `HOST USER PASSWORD` a line. Other registries get the
      login in Docker's config.json, if it has one.
    default: ""
  cache:
    description: Keep the wheels of klaud's dependencies in the Actions cache.
    default: "true"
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
    description: For `triage`, the run whose failures get a comment. For `doctor`, the sweep to replay.
    default: ""
  rerun:
    description: For `triage`. Rerun the failed jobs if a rerun can help.
    default: "false"

outputs:
  bumps:
    description: >-
      After `run`. A JSON list of the bumps that the last pass worked on, each with `family`,
      `target`, `pr`, `stage` and `outcome`.
    value: ${{ steps.klaud.outputs.bumps }}
  validated:
    description: After `run`. A JSON list of the numbers of the open, validated pull requests.
    value: ${{ steps.klaud.outputs.validated }}
  passed:
    description: After `doctor`. `true` if no check failed, else `false`.
    value: ${{ steps.klaud.outputs.passed }}
  verdicts:
    description: After `triage`. A JSON list of the failed jobs' verdicts, each named once.
    value: ${{ steps.klaud.outputs.verdicts }}

runs:
  using: composite
  steps:
    # -I keeps the working directory, which is the target's checkout, off Python's import path.
    - name: Look for Python 3.11 with pip
      id: python
      shell: bash
      run: |
        if ! python3 -I -c 'import pip, sys, venv; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
          echo "missing=true" >> "$GITHUB_OUTPUT"
        fi
    - if: steps.python.outputs.missing
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.13"
    - name: Name the cache
      id: cache
      # A pull request can write the caches of its own ref and branch, so only the default
      # branch's are used.
      if: >-
        inputs.cache == 'true' && !startsWith(github.event_name, 'pull_request') &&
        github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
      shell: bash
      env:
        LLM: ${{ inputs.model-key != '' && '--llm' || '' }}
      run: python3 -I "$GITHUB_ACTION_PATH/action/install.py" key ${LLM:+"$LLM"} >> "$GITHUB_OUTPUT"
    - name: Restore the wheels
      id: restore
      if: steps.cache.outputs.key
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      continue-on-error: true
      env:
        SEGMENT_DOWNLOAD_TIMEOUT_MINS: "1"
      with:
        key: ${{ steps.cache.outputs.key }}
        path: ${{ runner.temp }}/klaud-wheels
    - name: Install klaud
      shell: bash
      env:
        LLM: ${{ inputs.model-key != '' && '--llm' || '' }}
      run: python3 -I "$GITHUB_ACTION_PATH/action/install.py" install ${LLM:+"$LLM"} --folder "$RUNNER_TEMP"
    - name: Save the wheels
      # GitHub lets no run write the cache if an outsider could have started it.
      if: >-
        steps.cache.outputs.key && steps.restore.outputs.cache-hit != 'true' &&
        contains(fromJSON('["schedule", "workflow_dispatch", "push"]'), github.event_name)
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      continue-on-error: true
      with:
        key: ${{ steps.cache.outputs.key }}
        path: ${{ runner.temp }}/klaud-wheels
    - name: Run klaud
      id: klaud
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        KLAUD_APP_ID: ${{ inputs.app-id }}
        KLAUD_APP_PRIVATE_KEY: ${{ inputs.private-key }}
        KLAUD_CAPACITY_KEY: ${{ inputs.capacity-key }}
        KLAUD_MODEL_KEY: ${{ inputs.model-key }}
        KLAUD_REGISTRY_LOGINS: ${{ inputs.registry-logins }}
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
          doctor)
            args+=(--strict)
            if [ -n "$RUN_ID" ]; then args+=("--run=$RUN_ID"); fi
            ;;
          *)
            echo "klaud: the input 'command' must be run, doctor or triage" >&2
            exit 2
            ;;
        esac
        # exec, so that a cancellation's signals reach klaud.
        exec "$RUNNER_TEMP/klaud/bin/python" -I -m klaud "${args[@]}"
