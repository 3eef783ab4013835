owner: serving team
machines:
  hopper: &hopper { gpu: H100, pool: lab-east }

targets:
  - id: otter-chat
    machine: *hopper
    server:
      container: "docker.io/lmsysorg/sglang:v0.5.17-cu130"  # 线上同款
      options:
        --cuda-graph-max-bs: 64
        --mem-fraction-static: 0.9
    warmup:
      container: lmsysorg/sglang:v0.5.17-cu130
    load: { users: [1, 8], prompt-tokens: [512, 4096] }

  - id: otter-batch
    machine: *hopper
    server:
      container: vllm/vllm-openai:v0.27.1
      script: serve/batch.sh
    load: { users: 64, prompt-tokens: 2048 }
