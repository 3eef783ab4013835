changelog:
  en: Update the {engine} image from {old} to {new}.
  zh: 将 {engine} 镜像从 {old} 更新至 {new}。
changelog-short:
  en: Update the {engine} image to {new}.
  zh: 将 {engine} 镜像更新至 {new}。
