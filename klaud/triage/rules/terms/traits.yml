# What the code needs to know about a rule besides its role. Each trait lists rules or categories.
# A repository's rule that reuses an id or a category has its traits.

# A request to another machine. Programs often go on after one fails.
request: {categories: [network]}
# A request that fails in the same way when one of the job's own services is not running.
often-local: {rules: [connection-lost]}
# A fault of a disk.
disk: {categories: [storage]}
# No server goes on after it.
fatal: {categories: [memory-budget, kernel-crash, gpu-fault]}
# No bug can cause it. `fabric` is left out: a crashed worker causes link errors on its peers.
outage: {categories: [network, storage, gpu-fault, runner-lost, scheduler, ci-service]}
# No fault of a machine can cause it, whereas a full disk can cause a compile error.
mistake: {categories: [cli-args, config, api-mismatch, accuracy, lint]}
# Programs often do without what was taken, so it excuses no specific error.
contended: {rules: [package-lock], categories: [port-conflict]}
# Its words also occur in names and in other errors, so other rules of its role come first.
matched-last: {categories: [network, port-conflict]}
# It counts even when it is logged as a warning.
never-a-warning: {rules: [fabric, gpu-fault]}
# The line may quote source code, which can say anything.
quotes-code: {categories: [compile-error, lint, test-failure]}
# A process died or hung.
death: {rules: [hang, killed, peer-lost, teardown]}
# It says that the step failed, and nothing else.
no-reason: {rules: [exit-code, no-result]}
# The error could come from the commit or from the infrastructure.
ambiguous: {rules: [unclear-error]}
# The process crashed by itself.
crash: {rules: [crash]}
# The job has started a server, so a busy GPU is now its own.
starts-server: {rules: [server-launched, server-ready]}
# Another process holds the GPU.
gpu-taken: {categories: [gpu-occupied]}
# The step failed because an earlier one made no output.
needs-earlier-step: {rules: [nothing-to-upload]}
# GitHub reports it in an annotation even when the log does not.
annotated: {rules: [runner-lost, no-runner, job-time-limit]}

# Each of these names one rule, which is applied to a line that its patterns need not match.

# Nothing shows why the job failed.
for-silence: {rules: [exit-code]}
# An error that no rule knows.
for-unknown-error: {rules: [error-message]}
# An error that follows a shutdown.
for-teardown: {rules: [teardown]}
# A failed request to one of the job's own processes.
for-local-request: {rules: [peer-lost]}
# A failed download that is reported over several lines.
for-failed-download: {rules: [download-failed]}
# A request to a host that is no known service.
for-any-host: {rules: [remote-host]}
