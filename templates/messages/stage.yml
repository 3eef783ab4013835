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
  en: Baseline stored
  zh: 保存基线
capacity:
  en: Capacity
  zh: 集群容量
pr-opened:
  en: PR opened
  zh: 创建 PR
build:
  en: Build
  zh: 构建
smoke:
  en: Smoke run
  zh: smoke 运行
changelog:
  en: Changelog
  zh: 变更日志
full-sweep:
  en: Full sweep
  zh: 完整 sweep
verified:
  en: Results checked
  zh: 核验结果
ready:
  en: Ready
  zh: 提交评审
bisect:
  en: Bisect
  zh: 二分查找
group-gates:
  en: Preparation
  zh: 准备
group-smoke:
  en: First runs
  zh: 初步运行
group-sweep:
  en: Sweep
  zh: sweep
