# nverror.h of NVIDIA's open kernel modules 595.45.04, and NVIDIA's Xid catalogue of 2025-10-29 as
# gpud stores it. The catalogue's advice gives the side: to reset or service the GPU, or to check
# the application.

before a failed launch:
  forms:
    - "NVRM: Xid (PCI:0000:3b:00): {}, pid=7, name=python3\nRuntimeError: CUDA error: unspecified launch failure"
  infra:
    [46, 48, 54, 58, 59, 62, 64, 74, 78, 79, 94, 95, 109, 110, 119, 120, 136, 140, 143, 144, 145,
     146, 147, 148, 149, 150, 151, 155, 156, 158, 167, 169, 171, 172, 173, 175]
  code:
    [11, 13, 25, 31, 32, 43, 69]
  either:
    [8, 14, 16, 19, 20, 21, 22, 23, 27, 28, 29, 30, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 44, 45,
     47, 60, 61, 63, 65, 66, 67, 68, 70, 71, 72, 73, 75, 76, 77, 80, 81, 82, 83, 84, 85, 86, 87, 88,
     89, 90, 91, 92, 93, 96, 97, 98, 99, 100, 101, 102, 103, 104, 105, 106, 107, 108, 121, 122, 123,
     124, 125, 126, 127, 128, 129, 130, 131, 132, 133, 134, 135, 137, 138, 139, 141, 142, 152, 153,
     154, 157, 159, 160, 161, 162, 163, 164, 165, 166, 168, 170, 174, 176]
