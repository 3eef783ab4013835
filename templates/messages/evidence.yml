failed:
  en: It failed {times} {times:time|times}, on {runners} {runners:runner|runners}.
  zh: 共失败 {times} 次，涉及 {runners} 个 runner。
explained:
  en: The engine's error names a setting of the recipe.
  zh: 引擎的报错指明了配方中的某项设置。
control-passed:
  en: In between, the old image passed on {runner} at {at}.
  zh: 其间，旧镜像于 {at} 在 {runner} 上运行通过。
others-passed:
  en: In between, a job of another run passed on {runner} at {at}.
  zh: 其间，另一次运行的任务于 {at} 在 {runner} 上通过。
control-failed:
  en: The old image failed in the same way in run {run}.
  zh: 旧镜像在运行 {run} 中出现了同样的失败。
not-cleared:
  en: No other job passed on that cluster in between, so the cluster is not ruled out.
  zh: 其间该集群上没有其他任务通过，因此不能排除集群的问题。
confirms-spent:
  en: '{count} reruns each failed in a different way.'
  zh: '{count} 次重新运行的失败原因各不相同。'
runs-spent:
  en: '{count} further {count:run|runs} left this in doubt.'
  zh: 又运行了 {count} 次，仍无法确定。
budget:
  en: The {limit} node-hours of `experiments.node-hours` are spent, so klaud ran nothing more.
  zh: '`experiments.node-hours` 的 {limit} 节点小时已用完，klaud 没有继续运行。'
controls-off:
  en: Controls are off in the config. Comment `/klaud control` to run the old image.
  zh: 配置中关闭了对照运行。评论 `/klaud control` 即可运行旧镜像。
no-workflow:
  en: klaud cannot run single points here, since there is no workflow to dispatch.
  zh: 没有可手动触发的工作流，klaud 无法单独运行测试点。
needs-build:
  en: klaud cannot run another image here, since each would need a build of its own.
  zh: 每个镜像都需要单独构建，klaud 无法运行其他镜像。
not-started:
  en: GitHub will not start the run. {why}
  zh: GitHub 拒绝启动该运行：{why}
given-up:
  en: A run that would have settled this was given up. {why}
  zh: 本可消除疑问的运行已被放弃。{why}
rerun-failed:
  en: Someone ran the validated sweep again (run {run}, attempt {attempt}), and this time it failed. Look at that run before you merge.
  zh: 有人重新运行了已验证的 sweep（运行 {run}，第 {attempt} 次），这次失败了。合并前请先查看该运行。
nothing-to-bisect:
  en: klaud did not bisect, since no single point shows a confirmed crash or slowdown.
  zh: 没有单个测试点能重现已确认的崩溃或变慢，因此 klaud 没有进行二分查找。
unfinished:
  en: The first bad image is still unknown. It comes after {good}, and no later than {bad}. {why}
  zh: 尚未找到第一个有问题的镜像，它晚于 {good}，且不晚于 {bad}。{why}
culprit:
  en: The last good image is {good}, and the first bad one is {bad}.
  zh: 最后一个正常的镜像是 {good}，第一个有问题的镜像是 {bad}。
