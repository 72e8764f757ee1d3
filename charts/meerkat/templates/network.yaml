{{- /* So that a default-deny policy in the namespace changes nothing. Redis and each match have their own. */}}
{{- range list "api" "operator" }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: meerkat-{{ . }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "meerkat.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "meerkat.labels" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 8080}]
  # A policy has no portable way to name Kubernetes' API server.
  egress: [{}]
---
{{- end }}
