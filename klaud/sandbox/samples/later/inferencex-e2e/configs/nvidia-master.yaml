# A made-up benchmark repository in InferenceX's later layout.
heron-fp4-gb200-dynamo-sglang-agentic:
  image: lmsysorg/sglang:v0.5.17-cu130
  model: example/Heron-120B-FP4
  model-prefix: heron
  runner: cluster:gb200-sim
  precision: fp4
  framework: dynamo-sglang
  multinode: true
  disagg: true
  srt-recipe-dir: heron/gb200
  scenarios:
    agentic-coding:
    - search-space:
      - spec-decoding: mtp
        conc-list: [24, 45]
        srt-recipe: variants.yaml:override_1p6d
        prefill: { num-worker: 1, tp: 8, ep: 8, dp-attn: true }
        decode: { num-worker: 6, tp: 4, ep: 1, dp-attn: false }
      - spec-decoding: mtp
        conc-list: [48]
        srt-recipe: variants.yaml:base
        prefill: { num-worker: 1, tp: 8, ep: 8, dp-attn: true }
        decode: { num-worker: 4, tp: 4, ep: 1, dp-attn: false }

wren-fp8-b200-vllm:
  image: vllm/vllm-openai:v0.27.1
  model: example/Wren-8B-FP8
  model-prefix: wren
  runner: b200
  precision: fp8
  framework: vllm
  multinode: false
  srt-recipe-dir: wren/b200
  scenarios:
    fixed-seq-len:
    - isl: 8192
      osl: 1024
      search-space:
      - { tp: 8, conc-start: 4, conc-end: 16, srt-recipe: 8k1k.yaml }
