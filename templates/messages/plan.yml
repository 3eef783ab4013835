ignored:
  en: Ignored in the config.
  zh: 已在配置中忽略。
not-an-image:
  en: The pin is not an image reference with a tag.
  zh: 当前固定值不是带标签的镜像引用。
current:
  en: No newer release of this variant.
  zh: 该变体没有更新的版本。
requested:
  en: Named in the config.
  zh: 由配置指定。
newer:
  en: A newer release of the same variant.
  zh: 同一变体有更新的版本。
registry:
  en: 'The registry could not be read: {error}'
  zh: 无法读取镜像仓库：{error}
queued:
  en: '{limit} bumps are in flight, which is the limit.'
  zh: 进行中的更新已达上限（{limit} 个）。
held:
  en: Held after {outcome}. {cause}
  zh: 因 {outcome} 暂缓。{cause}
