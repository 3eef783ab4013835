# Earlier rules win over later ones.
- {category: memory-budget, verdict: code, pattern: "(CUDA|HIP) out of memory"}
- {category: cli-args, verdict: code, pattern: "error: (unrecognized arguments|ambiguous option)"}
- {category: kernel-crash, verdict: code, pattern: "illegal memory access|no kernel image is available"}
- {category: model-files, verdict: infra, retry: false, pattern: "(?i)model (path|directory) .* does not exist"}
- {category: package-download, verdict: infra, retry: true, pattern: "Read timed out|operation timed out"}
- {category: network, verdict: infra, retry: true, pattern: "Temporary failure in name resolution|Could not resolve host"}
- {category: runner-lost, verdict: infra, retry: true, pattern: "lost communication with the server"}
- {category: time-budget, verdict: unknown, retry: true, pattern: "exceeded the maximum execution time"}
- {category: undetermined, verdict: unknown, retry: true, pattern: "##\\[error\\]"}
