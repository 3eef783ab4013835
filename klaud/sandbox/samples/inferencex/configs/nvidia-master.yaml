# A made-up benchmark repository in InferenceX's layout.
heron-fp4-gb200-dynamo-sglang-agentic:
  image: lmsysorg/sglang:v0.5.17-cu130
  model: example/Heron-120B-FP4
  model-prefix: heron
  runner: cluster:gb200-sim
  precision: fp4
  framework: dynamo-sglang
  router: { name: dynamo-router, version: 1.4.0 }
  multinode: true
  disagg: true
  scenarios:
    agentic-coding:
    - search-space:
      - spec-decoding: mtp
        conc-list: [45]
        prefill:
          num-worker: 1
          tp: 8
          ep: 8
          dp-attn: true
          additional-settings:
          - CONFIG_FILE=recipes/heron/1p6d-c45.yaml
        decode: { num-worker: 6, tp: 4, ep: 1, dp-attn: false }
      - spec-decoding: mtp
        conc-list: [48]
        prefill:
          num-worker: 1
          tp: 8
          ep: 8
          dp-attn: true
          additional-settings:
          - CONFIG_FILE=recipes/heron/1p4d-c48.yaml
        decode: { num-worker: 4, tp: 4, ep: 1, dp-attn: false }
      - spec-decoding: mtp
        conc-list: [128]
        prefill:
          num-worker: 2
          tp: 8
          ep: 8
          dp-attn: true
          additional-settings:
          - CONFIG_FILE=recipes/heron/2p1d-c128.yaml
        decode: { num-worker: 1, tp: 16, ep: 16, dp-attn: true }

wren-fp8-b200-vllm:
  image: vllm/vllm-openai:v0.27.1
  model: example/Wren-8B-FP8
  model-prefix: wren
  runner: b200
  precision: fp8
  framework: vllm
  multinode: false
  scenarios:
    fixed-seq-len:
    - isl: 8192
      osl: 1024
      search-space:
      - { tp: 8, conc-start: 4, conc-end: 16 }
