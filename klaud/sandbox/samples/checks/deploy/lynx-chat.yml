services:
  server:
    image: lmsysorg/sglang:v0.5.17-cu130
    command: python3 -m sglang.launch_server --model-path example/Lynx-8B --mem-fraction-static 0.8
