labels:
  b200: [b200-sim_00, b200-sim_01]
  cluster:b200-sim: [b200-sim_00, b200-sim_01]
  cluster:gb200-sim: [gb200-sim_00, gb200-sim_01]
hardware:
  cluster:b200-sim: { gpus-per-node: 8 }
  cluster:gb200-sim: { gpus-per-node: 4 }
