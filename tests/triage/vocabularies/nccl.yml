# init.cc, ibvcore.h and transport/net_ib of NCCL 2.30.7, with the forms of its earlier releases,
# and ibv_event_type_str of libibverbs 44.0.

results:
  forms:
    - "RuntimeError: NCCL error: {1}"
    - "torch.distributed.DistBackendError: NCCL error in: NCCLUtils.cpp:77, {1}, NCCL version 2.30.7\n{0}: see above"
  code:
    - [ncclInvalidArgument, invalid argument (run with NCCL_DEBUG=WARN for details)]
    - [ncclInvalidUsage, invalid usage (run with NCCL_DEBUG=WARN for details)]
  either:
    - [ncclUnhandledCudaError, unhandled cuda error (run with NCCL_DEBUG=INFO for details)]
    - [ncclSystemError, unhandled system error (run with NCCL_DEBUG=INFO for details)]
    - [ncclInternalError, internal error - please report this issue to the NCCL developers]
    - [ncclRemoteError, remote process exited or there was a network error]
    - [ncclInProgress, NCCL operation in progress]
    - [ncclTimeout, timeout]

completions:
  forms:
    - "n1:7:9 [0] NCCL WARN NET/IB : Got completion from peer 192.0.2.1<5> with error {0}, opcode 0, len 0, vendor err 129"
    - "n1:7:9 [0] NCCL WARN NET/IB: Got completion from peer 192.0.2.1<5> with status={0} opcode=0 len=0 vendor err 129 (Recv)"
    - "n1:7:9 [0] NCCL WARN NET/IB/GIN: Got completion from peer 192.0.2.1<5> with status={0} opcode=0 len=0 vendor err 129 (Recv)"
    - "n1:7:9 [0] NCCL WARN NET/IB: Got CQE with error (devIndex=0, wr_id=1, qp_num=7)\nn1:7:9 [0] NCCL WARN NET/IB: Got completion from peer 192.0.2.1<5> with status={1}({0}) opcode=IBV_WC_SEND(0) vendor_err=129"
  infra:
    - [12, IBV_WC_RETRY_EXC_ERR]
    - [19, IBV_WC_FATAL_ERR]
    - [20, IBV_WC_RESP_TIMEOUT_ERR]
  code:
    - [1, IBV_WC_LOC_LEN_ERR]
    - [6, IBV_WC_MW_BIND_ERR]
    - [9, IBV_WC_REM_INV_REQ_ERR]
  either:
    - [2, IBV_WC_LOC_QP_OP_ERR]
    - [3, IBV_WC_LOC_EEC_OP_ERR]
    - [4, IBV_WC_LOC_PROT_ERR]
    - [5, IBV_WC_WR_FLUSH_ERR]
    - [7, IBV_WC_BAD_RESP_ERR]
    - [8, IBV_WC_LOC_ACCESS_ERR]
    - [10, IBV_WC_REM_ACCESS_ERR]
    - [11, IBV_WC_REM_OP_ERR]
    - [13, IBV_WC_RNR_RETRY_EXC_ERR]
    - [14, IBV_WC_LOC_RDD_VIOL_ERR]
    - [15, IBV_WC_REM_INV_RD_REQ_ERR]
    - [16, IBV_WC_REM_ABORT_ERR]
    - [17, IBV_WC_INV_EECN_ERR]
    - [18, IBV_WC_INV_EEC_STATE_ERR]
    - [21, IBV_WC_GENERAL_ERR]

fatal events:
  forms:
    - "n1:7:9 [0] NCCL WARN NET/IB : mlx5_0:1 Got async event : {}\nRuntimeError: NCCL error: unhandled system error"
    - "n1:7:9 [0] NCCL WARN NET/IB : mlx5_0:1 Got async error event: {}\nRuntimeError: NCCL error: unhandled system error"
    - "n1:7:9 [0] NCCL WARN NET/IB : mlx5_0:1 async fatal event: {}\nRuntimeError: NCCL error: unhandled system error"
  infra:
    - local catastrophic error
  either:
    - CQ error
    - local work queue catastrophic error
    - invalid request local work queue error
    - local access violation work queue error
    - SRQ catastrophic error

other events:
  forms:
    - "n1:7:9 [0] NCCL WARN NET/IB : mlx5_0:1 Got async event : {}\nRuntimeError: NCCL error: unhandled system error"
    - "n1:7:9 [0] NCCL WARN NET/IB : mlx5_0:1 Got async error event: {}\nRuntimeError: NCCL error: unhandled system error"
    - "n1:7:9 [0] NCCL WARN NET/IB : mlx5_0:1 Got non-fatal async event: {}(10)\nRuntimeError: NCCL error: unhandled system error"
  infra:
    - port error
  either:
    - communication established
    - send queue drained
    - path migrated
    - path migration request error
    - port active
    - LID change
    - P_Key change
    - SM change
    - SRQ limit reached
    - last WQE reached
    - client reregistration
    - GID table change
