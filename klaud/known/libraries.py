"""The libraries under an engine whose versions can explain a change in speed, with their titles."""

IN_REQUIREMENTS = {
    "torch": "PyTorch",
    "triton": "Triton",
    "transformers": "Transformers",
    "flashinfer-python": "FlashInfer",
    "flash-attn-4": "FlashAttention 4",
    "sgl-kernel": "sgl-kernel",
    "sglang-kernel": "sgl-kernel",
    "sgl-deep-gemm": "DeepGEMM",
    "sgl-deep-ep": "DeepEP",
    "nvidia-cutlass-dsl": "CUTLASS DSL",
    "tilelang": "TileLang",
    "tensorrt": "TensorRT",
}
"""By the package's name."""

IN_IMAGES = {
    "CUDA_VERSION": "CUDA",
    "ROCM_VERSION": "ROCm",
    "PYTORCH_VERSION": "PyTorch",
    "NCCL_VERSION": "NCCL",
    "CUDNN_VERSION": "cuDNN",
    "TRT_VERSION": "TensorRT",
    "AITER_COMMIT_DEFAULT": "AITER",
    "AITER_COMMIT": "AITER",
}
"""By the variable of an image's config. Of two for one library, the later wins."""
