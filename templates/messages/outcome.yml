validated:
  en: Validated
  zh: 验证通过
merged:
  en: Merged
  zh: 已合并
regressed:
  en: Regressed
  zh: 性能回退
handed-off:
  en: Handed off
  zh: 已转交人工
incompatible:
  en: Incompatible
  zh: 镜像不兼容
repairs-exhausted:
  en: Out of repairs
  zh: 修复次数已用完
inconclusive:
  en: Inconclusive
  zh: 无法得出结论
infra-failed:
  en: Infrastructure failed
  zh: 基础设施故障
no-capacity:
  en: No capacity
  zh: 集群容量不足
blocked:
  en: Blocked
  zh: 受阻
closed-by-maintainer:
  en: Closed by a maintainer
  zh: 已由维护者关闭
superseded:
  en: Superseded
  zh: 已被取代
