title:
  en: Update {family} {engine} image to {tag}
  zh: 将 {family} 的 {engine} 镜像更新至 {tag}
label:
  en: '{name}:'
  zh: '{name}：'
heading:
  en: '{name}: {status}'
  zh: '{name}：{status}'
because:
  en: ': {why}'
  zh: ：{why}
and-more:
  en: and {count} more
  zh: 及另外 {count} 项
see-above:
  en: '{count} listed above'
  zh: 共 {count} 项（见上文）
hours:
  en: '{hours} h {minutes} min'
  zh: '{hours} 小时 {minutes} 分钟'
whole-hours:
  en: "{hours} h"
  zh: "{hours} 小时"
minutes:
  en: '{minutes} min'
  zh: '{minutes} 分钟'
instant:
  en: under 1 min
  zh: 不到 1 分钟
bad-template:
  en: ⚠️ The repository's own template failed, so klaud used the built-in one. {error}
  zh: ⚠️ 仓库自定义的模板出错，已改用内置模板。{error}

under-way:
  en: Under way.
  zh: 正在进行。
deadline:
  en: Until {at} at the latest.
  zh: 最迟等到 {at}。
error:
  en: 'klaud met an error and will try again: {error}'
  zh: klaud 遇到错误，稍后会重试：{error}
goal:
  en: 'Goal:'
  zh: 目标：
changes:
  en: Changes
  zh: 改动
set:
  en: Set
  zh: 设置
rename:
  en: Rename
  zh: 重命名
drop:
  en: Remove
  zh: 移除
append:
  en: Add the changelog entry
  zh: 添加变更日志条目
files:
  en: '{count} {count:file|files}'
  zh: '{count} 个文件'
baseline:
  en: 'Baseline:'
  zh: 基线：
baseline-points:
  en: '{found}/{expected} {expected:point|points}'
  zh: '{found}/{expected} 个测试点'
baseline-numbers:
  en: Baseline numbers
  zh: 基线数据
no-baseline:
  en: There is nothing to compare with.
  zh: 没有可供对比的数据。
sources:
  en: from
  zh: 数据来源
retired:
  en: 'In the baseline, but no longer in the family:'
  zh: 以下测试点在基线中，但配置族已不再包含：
progress:
  en: 'Progress:'
  zh: 进度：
elapsed:
  en: '{elapsed} so far, as of {at}'
  zh: 截至 {at}，已用时 {elapsed}
took:
  en: took {elapsed}, and ended on {at}
  zh: 用时 {elapsed}，结束于 {at}
stage-facts:
  en: Stages
  zh: 各阶段详情
stage:
  en: Stage
  zh: 阶段
began:
  en: Began (UTC)
  zh: 开始时间（UTC）
time:
  en: Took
  zh: 用时
facts:
  en: Facts
  zh: 详情

smoke:
  en: Smoke run
  zh: smoke 运行
smoke-again:
  en: Smoke run
  zh: smoke 运行
repair:
  en: Repair {number}/{budget}
  zh: 修复 {number}/{budget}
sweep:
  en: Full sweep
  zh: 完整 sweep
running:
  en: running
  zh: 进行中
passed:
  en: passed
  zh: 通过
noted:
  en: passed with notes
  zh: 通过，但需留意
uncompared:
  en: complete, but not compared
  zh: 结果完整，但未能对比
regressed:
  en: regressed
  zh: 性能回退
failed:
  en: failed
  zh: 失败
unproven:
  en: results incomplete
  zh: 结果不完整
interrupted:
  en: no verdict
  zh: 暂无结论
stopped:
  en: stopped
  zh: 已停止
no-verdict:
  en: Nothing suggests that the image is at fault.
  zh: 没有证据表明是镜像的问题。
commit:
  en: commit
  zh: 提交
run:
  en: run {id}
  zh: 运行 {id}
node-hours:
  en: '{hours} node-hours'
  zh: '{hours} 节点小时'
what-changed:
  en: 'Repair:'
  zh: 修复内容：
diff:
  en: Diff hash
  zh: 改动哈希
retry:
  en: Retry {number}/{budget}, on {at}. {causes}
  zh: 第 {number}/{budget} 次重试（{at}）。{causes}
rerun:
  en: Run again on {at} after an interruption, which costs no retry.
  zh: 运行中断后已于 {at} 重跑，不计入重试次数。
other-failures:
  en: '{count} more {count:job|jobs} failed.'
  zh: 另有 {count} 个任务失败。

comparison:
  en: Comparison
  zh: 对比结果
not-proven:
  en: 'Not proven:'
  zh: 未能验证：
worst-regression:
  en: 'Regression:'
  zh: 性能回退：
worst-change:
  en: 'Note:'
  zh: 注意：
more-marked:
  en: '{count} more {count:value is|values are} marked below.'
  zh: 另有 {count} 处已在下表中标出。
smoke-notes:
  en: Some values are worse than the baseline. The full sweep decides whether that is a regression.
  zh: 部分数值不如基线。是否属于性能回退，以完整 sweep 为准。
within-limits:
  en: Nothing got worse by more than its limit.
  zh: 各项指标的变差幅度均未超过限值。
nothing-compared:
  en: No point could be compared with a baseline, so a regression would go unseen.
  zh: 没有可与基线对比的测试点，因此无法发现性能回退。
partly-compared:
  en: Of {total} results, {count} could not be compared with a baseline.
  zh: "{total} 项结果中有 {count} 项无法与基线对比。"
coverage:
  en: '{found}/{expected} {expected:point|points}, {compared} compared'
  zh: '{found}/{expected} 个测试点，其中 {compared} 个已与基线对比'
point:
  en: Point
  zh: 测试点
eval:
  en: Eval
  zh: 评测
old:
  en: Baseline
  zh: 基线
new:
  en: New image
  zh: 新镜像
change:
  en: Change
  zh: 变化
errors:
  en: Failed requests
  zh: 失败请求数
quiet-points:
  en: Points with nothing marked ({count})
  zh: 未标记的测试点（{count}）
quiet-evals:
  en: Evals with nothing marked ({count})
  zh: 未标记的评测（{count}）
regressed-points:
  en: 'Regressed:'
  zh: 出现回退：
left-out:
  en: '{count} {count:row was|rows were} left out to fit GitHub''s size limit. The record on the `klaud/state` branch has them all.'
  zh: 受 GitHub 长度限制，省略了 {count} 行；完整数据见 `klaud/state` 分支上的记录。
chart:
  en: Chart of the baseline and the new image
  zh: 基线与新镜像的对比图
legend:
  en: Each cell is the new value and its change.
  zh: 表中为新镜像的数值及其相对基线的变化。

next:
  en: 'Next:'
  zh: 下一步：
attempts:
  en: Attempts
  zh: 历次尝试
costly-repair:
  en: A repair in this pull request can cost performance.
  zh: 此 PR 中的修复可能影响性能。
counts:
  en: Repairs {repairs}/{budget} · retries {retries} · {hours} node-hours · {elapsed}
  zh: 修复 {repairs}/{budget} 次 · 重试 {retries} 次 · {hours} 节点小时 · 用时 {elapsed}

day:
  en: '{day} {month}'
  zh: '{month} {day} 日'
day-and-time:
  en: '{day}, {time} UTC'
  zh: '{day} {time} UTC'
month-1: {en: January, zh: 1 月}
month-2: {en: February, zh: 2 月}
month-3: {en: March, zh: 3 月}
month-4: {en: April, zh: 4 月}
month-5: {en: May, zh: 5 月}
month-6: {en: June, zh: 6 月}
month-7: {en: July, zh: 7 月}
month-8: {en: August, zh: 8 月}
month-9: {en: September, zh: 9 月}
month-10: {en: October, zh: 10 月}
month-11: {en: November, zh: 11 月}
month-12: {en: December, zh: 12 月}

cause:
  en: '{what} {count} {count:job|jobs} failed this way.'
  zh: '{what}{count} 个任务因此失败。'
cause-likely:
  en: '{what} This is the likely cause of {count} failed {count:job|jobs}.'
  zh: '{what}{count} 个任务很可能因此失败。'
cause-unknown:
  en: '{count} {count:job|jobs} failed for a reason that klaud does not recognise.'
  zh: '{count} 个任务失败，klaud 无法识别原因。'
cause-quoted:
  en: '{cause} The log says: “{quote}”.'
  zh: '{cause}日志原文：“{quote}”。'
verdict:
  en: '{sign} **{name}:** {reason}'
  zh: '{sign} **{name}：** {reason}'
next-step:
  en: '**Next:** {step}'
  zh: '**下一步：** {step}'
not-measured-yet:
  en: Performance has not been measured yet.
  zh: 尚未测量性能。
smoke-only:
  en: These figures are from the smoke run alone.
  zh: 以上数据仅来自 smoke 运行。
evidence:
  en: 'Evidence:'
  zh: 依据：
doubt:
  en: The verdict is in doubt
  zh: 结论存疑
image:
  en: 'Image:'
  zh: 镜像：
pin:
  en: Pin the new image in
  zh: 写入新镜像：
upstream:
  en: 'Upstream:'
  zh: 上游变化：
releases:
  en: '{count} {count:release|releases}:'
  zh: '{count} 个版本：'
all-commits:
  en: all commits
  zh: 全部提交
runs:
  en: Runs
  zh: 运行记录
run-column:
  en: Run
  zh: 运行
image-column:
  en: Image
  zh: 镜像
result-column:
  en: Result
  zh: 结果
hours-column:
  en: Node-hours
  zh: 节点小时
built:
  en: 'Built image:'
  zh: 构建出的镜像：
log:
  en: log
  zh: 日志
build:
  en: Build
  zh: 构建
confirm:
  en: Confirming run
  zh: 确认运行
control:
  en: Control (old image)
  zh: 对照运行（旧镜像）
probe:
  en: Probe
  zh: 探测运行
after-repair:
  en: '{run} after repair {number}'
  zh: 第 {number} 次修复后的 {run}
measured:
  en: measured
  zh: 已测量
good:
  en: good
  zh: 正常
bad:
  en: bad
  zh: 有问题
skipped:
  en: could not run
  zh: 无法运行
confirming:
  en: Run again on {at}, to see whether the failure repeats. {causes}
  zh: 于 {at} 重跑，以确认故障是否复现。{causes}
measurements:
  en: Every measurement of the {count} {count:point that was|points that were} run again
  zh: 复测过的 {count} 个测试点的全部测量值
measured-on:
  en: measured on {date}
  zh: 测于 {date}
skipped-legend:
  en: ➖ marks a stage that had nothing to do, or could not do it.
  zh: ➖ 表示该阶段无事可做或无法执行。
see-run:
  en: 'Details:'
  zh: 详情：
first-bad:
  en: Found the first bad image
  zh: 已找到第一个有问题的镜像
narrowed:
  en: The first bad image is not known yet
  zh: 尚未确定第一个有问题的镜像
last-good-image:
  en: 'Last good:'
  zh: 最后一个正常的镜像：
first-bad-image:
  en: 'First bad:'
  zh: 第一个有问题的镜像：
known-bad-image:
  en: 'Oldest known to be bad:'
  zh: 已知最早有问题的镜像：
untested:
  en: '{count} {count:image|images} between the two {count:was|were} not tested, so the fault may have begun there.'
  zh: 两者之间还有 {count} 个镜像未测试，问题也可能始于其中。
probed:
  en: klaud ran {count} {count:probe|probes} at the point {point}.
  zh: klaud 在测试点 {point} 上做了 {count} 次探测运行。
offer:
  en: The newest good release is {image}.
  zh: 最新的正常版本是 {image}。
commits-between:
  en: Upstream commits between the two
  zh: 两者之间的上游提交
bug-report:
  en: Bug report, ready to paste. klaud does not file it.
  zh: 可直接粘贴的缺陷报告（klaud 不会代为提交）
report-crash:
  en: '{engine} fails in {bad}, and works in {good}'
  zh: '{engine} 在 {bad} 中运行失败，在 {good} 中正常'
report-regression:
  en: '{engine} regressed between {good} and {bad}'
  zh: '{engine} 在 {good} 与 {bad} 之间出现性能回退'
hardware:
  en: 'Hardware:'
  zh: 硬件：
workload:
  en: 'Benchmark point:'
  zh: 测试点：
command:
  en: 'Server flags:'
  zh: 服务端参数：
result:
  en: '**Result:** {result}'
  zh: '**结果：** {result}'
repairs-made:
  en: '{count} {count:repair|repairs}'
  zh: 修复 {count} 次
retries-made:
  en: '{count} {count:retry|retries}'
  zh: 重试 {count} 次
checks:
  en: Checks
  zh: 检查
same-cause:
  en: The first failure had the same cause.
  zh: 此前失败的原因相同。
more-findings:
  en: The tables mark the others.
  zh: 其余各处已在表中标出。
same-cause:
  en: The cause was the same.
  zh: 原因同上。
against-control:
  en: The changes below are measured against the old image's control run, in place of the baseline.
  zh: 下列变化以旧镜像的对照运行为准，而非原有基线。
