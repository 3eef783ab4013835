selected:
  en: Selected {image}.
  zh: 已选定 {image}。
pinned:
  en: The image is {digest}…
  zh: 镜像摘要为 {digest}…
planned:
  en: Planned {edits} edits.
  zh: 计划进行 {edits} 处改动。
checked:
  en: The edits to {files} files pass the gate.
  zh: '{files} 个文件的改动已通过校验。'
baseline:
  en: Froze a baseline of {points} points.
  zh: 已冻结 {points} 个测试点的基线。
gates-passed:
  en: Every gate has passed.
  zh: 所有前置检查均已通过。
new-edits:
  en: The branch lacks some edits.
  zh: 分支尚缺少部分改动。
derived:
  en: Derived commit {commit} from the default branch.
  zh: 已基于默认分支生成提交 {commit}。
push:
  en: The branch moves to {commit}.
  zh: 分支更新至 {commit}。
start-smoke:
  en: Smoke comes first.
  zh: 先运行冒烟测试。
start-sweep:
  en: Smoke has passed, so the full sweep starts.
  zh: 冒烟测试已通过，开始完整扫描。
smoke-passed:
  en: Smoke has passed.
  zh: 冒烟测试已通过。
conflict:
  en: The pull request conflicts with the default branch.
  zh: 此 PR 与默认分支存在冲突。
no-draft-sweeps:
  en: This repository sweeps no drafts.
  zh: 此仓库不对草稿 PR 运行扫描。
label-present:
  en: A sweep label is already on.
  zh: PR 上已有扫描标签。
follow:
  en: Following run {run}.
  zh: 正在跟踪运行 {run}。
examine:
  en: Run {run} has news.
  zh: 运行 {run} 有新进展。
triaged:
  en: 'Triaged run {run}; failed jobs: {failed}.'
  zh: 已分析运行 {run}，失败任务 {failed} 个。
collected:
  en: Read the results of {points} points from run {run}.
  zh: 已从运行 {run} 读取 {points} 个测试点的结果。
passed:
  en: Run {run} has every expected result.
  zh: 运行 {run} 已产出全部预期结果。
retry:
  en: A rerun can help with {failure}
  zh: 重跑可能解决此问题：{failure}
resume:
  en: Run {run} was pre-empted.
  zh: 运行 {run} 曾被抢占。
code-failure:
  en: 'A rerun cannot help: the commit must change.'
  zh: 重跑无济于事，必须修改提交。
no-remedy:
  en: No repair is left to try.
  zh: 已没有可尝试的修复。
cancel:
  en: Run {run} is no longer needed.
  zh: 已不再需要运行 {run}。
count-hours:
  en: Counted the node-hours.
  zh: 已统计节点小时。
stop-sweeps:
  en: No further sweep may start.
  zh: 不应再启动扫描。
not-ready:
  en: The pull request is not ready for review.
  zh: 此 PR 尚不能评审。
report:
  en: The outcome is reported.
  zh: 已报告结果。
merged:
  en: The pull request conflicts, so {commit} is derived again from the default branch.
  zh: PR 存在冲突，已基于默认分支重新生成提交 {commit}。
verified:
  en: The sweep proves the bump.
  zh: 完整扫描已证明此更新可用。
status:
  en: The label {label} shows the stage.
  zh: 用 {label} 标签显示当前阶段。
two-labels:
  en: A maintainer chose another sweep label, and two at once fail.
  zh: 维护者选择了另一个扫描标签，而两个标签不能同时使用。
stalled:
  en: The run was cancelled because a job stalled.
  zh: 因任务卡住，运行已被取消。
asked:
  en: A maintainer asked for it.
  zh: 应维护者的要求。
authors-edits:
  en: The edits are the author's.
  zh: 改动由 PR 作者提供。
adopted:
  en: Testing someone else's pull request.
  zh: 正在测试他人的 PR。
committed:
  en: Made commit {commit} on the author's branch.
  zh: 已在作者的分支上生成提交 {commit}。
