apiVersion: apps/v1
kind: Deployment
metadata:
  name: meerkat-operator
  namespace: {{ .Release.Namespace }}
  labels: {{- include "meerkat.labels" "operator" | nindent 4 }}
spec:
  replicas: {{ .Values.operator.replicas }}
  selector:
    matchLabels: {{- include "meerkat.labels" "operator" | nindent 6 }}
  template:
    metadata: {{- include "meerkat.server.metadata" (dict "root" . "component" "operator") | nindent 6 }}
    spec:
      serviceAccountName: meerkat-operator
      {{- include "meerkat.pod" (dict "root" . "values" .Values.operator "usesVolume" true) | nindent 6 }}
      containers:
        - name: operator
          args: [operator, --config, /etc/meerkat/config/cluster.json]
          {{- include "meerkat.container" (dict "root" . "values" .Values.operator) | nindent 10 }}
          {{- include "meerkat.server.probes" "/healthz" | nindent 10 }}
          env:
            {{- include "meerkat.server.env" . | nindent 12 }}
            {{- with .Values.operator.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          volumeMounts: {{- include "meerkat.server.mounts" . | nindent 12 }}
      volumes: {{- include "meerkat.server.volumes" . | nindent 8 }}
---
# An operator that is being uninstalled has lost the right to release its lease, so the lease goes with the release.
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: meerkat-operator
  namespace: {{ .Release.Namespace }}
  labels: {{- include "meerkat.labels" "operator" | nindent 4 }}
