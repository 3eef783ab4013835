selected:
  en: Selected
  zh: 已选定
image-pinned:
  en: Image pinned
  zh: 镜像已固定
preflight:
  en: Preflight
  zh: 预检
edits-checked:
  en: Edits checked
  zh: 改动已校验
baseline-frozen:
  en: Baseline frozen
  zh: 基线已冻结
capacity:
  en: Capacity
  zh: 集群容量
pr-opened:
  en: PR opened
  zh: PR 已创建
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
  zh: 结果已核验
ready:
  en: Ready
  zh: 可供评审

group-gates:
  en: Gates
  zh: 前置检查
group-smoke:
  en: Smoke
  zh: 冒烟
group-sweep:
  en: Sweep
  zh: 扫描
