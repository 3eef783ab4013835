name: Release

# Pushing the tag v1.2.3 publishes that version's wheel, and moves the tag v1 to it.
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions: {}

jobs:
  release:
    name: Release
    runs-on: ubuntu-latest
    permissions:
      contents: write # the release and the major tag
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Build the wheel
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" wheel --quiet --no-deps --wheel-dir dist .
          if [ ! -e "dist/klaud-${GITHUB_REF_NAME#v}-py3-none-any.whl" ]; then
            echo "The tag $GITHUB_REF_NAME is not the version in pyproject.toml." >&2
            exit 1
          fi
      - name: Play the demo from the wheel
        run: |
          "$RUNNER_TEMP/venv/bin/pip" install --quiet -c constraints.txt dist/*.whl
          cd "$RUNNER_TEMP"
          venv/bin/klaud demo
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # The release exists already if this job is run again.
          gh release view "$GITHUB_REF_NAME" > /dev/null 2>&1 ||
            gh release create "$GITHUB_REF_NAME" dist/*.whl --verify-tag --generate-notes
      - name: Move the major tag
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          major="${GITHUB_REF_NAME%%.*}"
          newest="$(git tag --list --sort=version:refname | grep -E "^$major\.[0-9]+\.[0-9]+$" | tail -n 1)"
          # A fix to an older version must not move everyone back.
          if [ "$newest" = "$GITHUB_REF_NAME" ]; then
            git -c credential.helper='!gh auth git-credential' push --force origin "HEAD:refs/tags/$major"
          fi
