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
  en: ⚠️ The repository's template failed, so this is the built-in one. {error}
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
  en: '{found}/{expected} points'
  zh: '{found}/{expected} 个测试点'
baseline-numbers:
  en: Baseline numbers
  zh: 基线数据
no-baseline:
  en: The bump goes on, with nothing to compare against.
  zh: 更新照常进行，但无法给出对比。
sources:
  en: from
  zh: 数据来源
retired:
  en: "Retired since the baseline, and not run:"
  zh: 以下基线测试点已下线，本次不再运行：
progress:
  en: 'Progress:'
  zh: 进度：
elapsed:
  en: '{elapsed} elapsed as of {at}'
  zh: 截至 {at}，已用时 {elapsed}
took:
  en: '{elapsed}, ended {at}'
  zh: 用时 {elapsed}，结束于 {at}
stage-facts:
  en: Facts of each stage
  zh: 各阶段详情
stage:
  en: Stage
  zh: 阶段
began:
  en: Began
  zh: 开始时间
time:
  en: Took
  zh: 用时
facts:
  en: Facts
  zh: 详情

smoke:
  en: Initial smoke
  zh: 首次冒烟测试
smoke-again:
  en: Smoke
  zh: 冒烟测试
repair:
  en: Repair {number}/{budget}
  zh: 修复 {number}/{budget}
sweep:
  en: Final sweep
  zh: 最终扫描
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
  zh: 指标回退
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
  en: Jobs failed, but nothing points to the image, so it is not judged.
  zh: 有任务失败，但没有证据指向镜像，因此不对镜像下结论。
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
  en: 'Retry {number}/{budget} on the same commit, at {at}. Cause: {causes}'
  zh: 重试 {number}/{budget}：于 {at} 在同一提交上重跑，起因：{causes}
rerun:
  en: Run again at {at} after an interruption, which costs no retry.
  zh: 运行中断后已于 {at} 重跑，不计入重试次数。
other-failures:
  en: Other failed jobs ({count}).
  zh: 另有 {count} 个任务失败。

comparison:
  en: Comparison
  zh: 对比结果
not-proven:
  en: 'Not proven:'
  zh: 未能验证：
worst-regression:
  en: 'Worst regression:'
  zh: 最严重的回退：
worst-change:
  en: "Worst change:"
  zh: 最明显的劣化：
more-marked:
  en: '{count} more marked in the tables.'
  zh: 另有 {count} 处已在表中标出。
smoke-notes:
  en: This is only a note; the full sweep decides.
  zh: 冒烟结果仅供参考，以完整扫描为准。
within-limits:
  en: Nothing got worse beyond its threshold.
  zh: 各项指标的劣化均未达到阈值。
nothing-compared:
  en: No point could be compared with a baseline, so a regression would go unseen.
  zh: 没有可与基线对比的测试点，因此无法发现性能回退。
partly-compared:
  en: Of {total} results, {count} could not be compared with a baseline.
  zh: "{total} 项结果中有 {count} 项无法与基线对比。"
coverage:
  en: '{found}/{expected} points, {compared} compared'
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
  en: 'Rows left out to fit GitHub''s size limit: {count}. The record on `klaud/state` has them all.'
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
  en: '{count} {count:job|jobs} failed. {what}'
  zh: '{count} 个任务失败。{what}'
cause-likely:
  en: '{count} {count:job|jobs} failed. The likely cause: {what}'
  zh: '{count} 个任务失败。可能的原因：{what}'
cause-unknown:
  en: '{count} {count:job|jobs} failed for a reason that klaud does not recognise.'
  zh: '{count} 个任务失败，klaud 无法识别原因。'
cause-quoted:
  en: '{cause} The log says: “{quote}”'
  zh: '{cause}日志原文：“{quote}”'
