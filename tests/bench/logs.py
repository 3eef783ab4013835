"""A failed job whose cause lies in the middle of a long server log."""

import random

CAUSE = "CUDA out of memory. Tried to allocate 2.00 GiB"
JOB_LOG = """\
2026-09-11T04:48:00.0000000Z ##[group]Run bash launch.sh
2026-09-11T04:48:00.0000000Z ##[endgroup]
2026-09-11T06:28:00.0000000Z Server process exited before it became healthy
2026-09-11T06:28:00.0000000Z ##[error]Process completed with exit code 1.
"""
START_UP = (
    b"Load weight begin. avail mem=178.1 GB\n" * 8
    + b"Load weight end. avail mem=98.4 GB\n" * 8
    + b"The server is fired up and ready to roll!\n"
)
# Each {} becomes a number.
ORDINARY = (
    "Decode batch, #running-req: {}, #token: {}, token usage: 0.{}, cuda graph: True, "
    "gen throughput (token/s): {}.{}, #queue-req: {}",
    "Prefill batch, #new-seq: {}, #new-token: {}, #cached-token: {}, token usage: 0.{}",
    'INFO:     10.0.0.7:{} - "POST /v1/chat/completions HTTP/1.1" 200 OK',
    "Engine 000: Avg prompt throughput: {}.{} tokens/s, Running: {} reqs, Waiting: {} reqs",
    "node{}:{}:{} [3] NCCL INFO Channel {}/0 : 3[3] -> 4[4] via P2P/CUMEM",
    "Loading safetensors checkpoint shards:  41% Completed | {}/{} [00:12<00:17,  1.{}it/s]",
    "Capturing batches (bs={} avail_mem={}.{} GB):  62%|██████▏   | {}/{}",
    "Requirement already satisfied: package{} in /usr/lib/python3.12/site-packages (1.{}.0)",
    "\x1b[32m INFO\x1b[0m router::scheduler: Selected worker: {}, logit: {}.{}, cached blocks: {}",
)
HARMLESS = (
    "WARNING Failed to send heartbeat {} to the router, retrying in {} ms",
    "Benchmark progress: {} requests completed, 0 failed, error rate 0.0",
    "Ignore import error when loading models.variant{}: No module named 'extra{}'",
)


def write_job(folder, megabytes, harmless=0.0):
    """`harmless` is the share of lines that only look like errors. Returns the server log."""
    log = folder / "artifacts/server_logs/server.log"
    log.parent.mkdir(parents=True)
    (folder / "job.log").write_text(JOB_LOG)
    half = [_megabyte(harmless)] * (megabytes // 2)
    with log.open("wb") as file:
        file.write(START_UP)
        file.writelines([*half, f"[rank0]: torch.OutOfMemoryError: {CAUSE}\n".encode(), *half])
        file.write(b"[rank1]: Connection reset by peer\n")
    return log


def _megabyte(harmless):
    chance, text = random.Random(1), bytearray()
    while len(text) < 1e6:
        form = chance.choice(HARMLESS if chance.random() < harmless else ORDINARY)
        message = form.format(*chance.choices(range(10_000), k=form.count("{}")))
        text += f"[2026-09-11 05:12:44 TP{chance.randrange(8)}] {message}\n".encode()
    return bytes(text)
