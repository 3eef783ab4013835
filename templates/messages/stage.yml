selected:
  en: Selected
  zh: 选定镜像
image-pinned:
  en: Image pinned
  zh: 固定镜像
preflight:
  en: Preflight
  zh: 预检
edits-checked:
  en: Edits checked
  zh: 校验改动
baseline-frozen:
  en: Baseline frozen
  zh: 冻结基线
capacity:
  en: Capacity
  zh: 集群容量
pr-opened:
  en: PR opened
  zh: 创建 PR
smoke:
  en: Smoke
  zh: 冒烟测试
changelog:
  en: Changelog
  zh: 变更日志
full-sweep:
  en: Full sweep
  zh: 完整扫描
verified:
  en: Verified
  zh: 核验结果
ready:
  en: Ready
  zh: 提交评审

group-gates:
  en: Gates
  zh: 前置检查
group-smoke:
  en: Smoke
  zh: 冒烟
group-sweep:
  en: Sweep
  zh: 扫描
