# Ranks the three built-in policies, at no cost. It works with `meerkat run` and with `kubectl apply`.
apiVersion: meerkat.bench/v1alpha1
kind: Experiment
metadata:
  name: baselines
spec:
  shippedSuite: smoke
  roster: [scripted, random, idle]
  parallelism: 3
---
apiVersion: meerkat.bench/v1alpha1
kind: Player
metadata:
  name: scripted
spec:
  policy: scripted
  capabilities: { playerName: scripted }
---
apiVersion: meerkat.bench/v1alpha1
kind: Player
metadata:
  name: random
spec:
  policy: random
  capabilities: { playerName: random }
---
apiVersion: meerkat.bench/v1alpha1
kind: Player
metadata:
  name: idle
spec:
  policy: idle
  capabilities: { playerName: idle }
