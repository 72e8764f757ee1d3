apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: meerkat-render
  labels: {{- include "meerkat.labels" "render" | nindent 4 }}
description: Renders give way to matches. It is above -10, below which the cluster autoscaler adds no node.
value: -5
preemptionPolicy: Never
