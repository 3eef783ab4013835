#!/usr/bin/env bash
source "$(dirname "$0")/../../benchmark_lib.sh"

export VLLM_LOGGING_LEVEL=INFO

vllm serve "$MODEL" --port "$PORT" \
  --tensor-parallel-size="$TP" \
  --gpu-memory-utilization 0.9 \
  --max-num-seqs 256 > "$SERVER_LOG" 2>&1 &

wait_for_server_ready --port "$PORT"
run_benchmark_serving --model "$MODEL" --max-concurrency "$CONC"
