# The conventions of SemiAnalysisAI/InferenceX.
layout: inferencex

smoke:
  workflow: e2e-tests.yml
  ref: default
  inputs:
    ref: "{sha}"
    generate-cli-command: test-config --config-files {file} --config-keys {families} {selection}
    test-name: "{token}"
    fail-fast: "true"
    klaud-run: "true"

sweep:
  workflow: run-sweep.yml
  label: full-sweep-fail-fast
  other-labels:
    - full-sweep-enabled
    - non-canary-full-sweep-enabled
    - full-sweep-fail-fast-no-canary
    - sweep-enabled
  skip-marker: "[skip-sweep]"

# multi-node 8k1k / / p5.250 | dsr1 fp8 gb200 dyn-sgl 1P (TP8/EP8/DPA) x 2D (TP8) mtp   c4x8
jobs:
  benchmark: '\bp-?[\d.]+ \|'
  evals: '\| eval(-only)?\s*$'
  eval-only: '\| eval-only\s*$'
  canary: '^canary\b'
  concurrency: ' c(\d+(?:x\d+)*)(?: \||\s*$)'
  fields:
    workload:
      '\b1k1k /': 1024/1024
      '\b8k1k /': 8192/1024
      '\bagentic( eval)? /': agentic
      '^(canary|eval|single-node|multi-node( eval)?) /': "*/*"
    prefill:
      ' (\d+)P \((TP\d+)(?:/(?:PP|DCP|PCP)\d+)*(\S*)\)': '\1x\2\3'
      ' \((TP\d+)(?:/(?:PP|DCP|PCP)\d+)*(\S*)\)': '*x\1\2'
      ' (TP\d+)(?:/(?:PP|DCP|PCP)\d+)*(\S*)': '\1\2'
    decode:
      ' (\d+)D \((TP\d+)(?:/(?:PP|DCP|PCP)\d+)*(\S*)\)': '\1x\2\3'
    speculation:
      ' (mtp|draft_model) ': '\1'
      '.': none
    offload:
      ' KV offload ': "on"
      '.': "off"

changelog:
  file: perf-changelog.yaml
  entry: |
    - config-keys:
        - {family}
      description:
        - "{description}"
      pr-link: {url}

baseline:
  source: dashboard
  url: https://inferencex.semianalysis.com/api/v1
  models:
    dsr1: DeepSeek-R1-0528
    dsv4: DeepSeek-V4-Pro
    dsv41flash: DeepSeek-V4.1-Flash
    glm5: GLM-5
    glm5.1: GLM-5
    glm5.2: GLM-5.2
    glm5.3: GLM-5.2
    kimik2.5: Kimi-K2.5
    kimik2.6: Kimi-K2.5
    kimik3: Kimi-K3
    minimaxm3: MiniMax-M3
    qwen3.5: Qwen-3.5-397B-A17B
    qwen3.8next: Qwen3.8-Flash-Next

triage:
  point: '\bp-?[\d.]+ \| (.+?)(?: \| eval(?:-only)?)?$'
  gates: '^(collect-|calc-success|compare-results|upload-changelog|comment-unofficial|trigger-)'
  log-artifacts: server_logs_

results:
  format: inferencex

# The repository asks its bots not to run the old image again.
experiments:
  control: false

labels:
  status-starts-sweep: false

claims:
  branches: ["klaud/claim-{hash}"]
  pulls: ["klaud/auto-{hash}-*", "klaude/auto-{hash}-*"]
