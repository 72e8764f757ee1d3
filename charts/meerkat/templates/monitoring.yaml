{{- $installed := .Capabilities.APIVersions.Has "monitoring.coreos.com/v1" }}
{{- if eq (toString .Values.monitoring.enabled) "auto" | ternary $installed .Values.monitoring.enabled }}
{{- $labels := merge (include "meerkat.labels" "monitoring" | fromYaml) .Values.monitoring.labels }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: meerkat
  namespace: {{ .Release.Namespace }}
  labels: {{ toJson $labels }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: meerkat
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [match, api, operator]}
  podMetricsEndpoints:
    - port: http
      interval: {{ .Values.monitoring.interval }}
---
{{- $alerts := .Files.Get "alerts.yaml" | fromYaml }}
{{- range $alerts.groups }}
{{- range .rules }}
{{- $_ := mergeOverwrite .labels $.Values.monitoring.alertLabels }}
{{- end }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: meerkat
  namespace: {{ .Release.Namespace }}
  labels: {{ toJson $labels }}
spec: {{- toYaml $alerts | nindent 2 }}
{{- end }}
