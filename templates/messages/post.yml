title:
  en: Update {family} {engine} image to {tag}
  zh: 将 {family} 的 {engine} 镜像更新至 {tag}
goal:
  en: 'Update the image of {family}:'
  zh: 更新 {family} 的镜像：
waiting:
  en: '**Now:** {reason}'
  zh: '**当前：** {reason}'
error:
  en: 'klaud met an error and will try again: {error}'
  zh: klaud 遇到错误，稍后会重试：{error}
baseline:
  en: 'Baseline of {date}: {points} points.'
  zh: 基线日期 {date}，共 {points} 个测试点。
repair:
  en: Repair {number}/{budget}
  zh: 修复 {number}/{budget}
smoke:
  en: Initial smoke
  zh: 首次冒烟测试
sweep:
  en: Full sweep
  zh: 完整扫描
open:
  en: running
  zh: 进行中
passed:
  en: passed
  zh: 通过
failed:
  en: failed
  zh: 失败
run:
  en: run {id}
  zh: 运行 {id}
retry:
  en: 'Rerun {number}, after:'
  zh: 第 {number} 次重跑，起因：
preempted:
  en: Rerun {number}, after a pre-emption.
  zh: 第 {number} 次重跑，起因是任务被抢占。
counts:
  en: 'Repairs: {repairs}. Retries: {retries}. Node-hours: {hours}.'
  zh: 修复 {repairs} 次，重试 {retries} 次，消耗 {hours} 节点小时。
cleaning:
  en: klaud is cancelling its runs and cleaning up.
  zh: klaud 正在取消其运行并清理。
