#!/usr/bin/env bash
MEMORY=0.9
exec vllm serve example/Otter-7B --gpu-memory-utilization "$MEMORY" --max-num-seqs 256
