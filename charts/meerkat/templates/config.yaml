{{- $config := pick .Values "imagePullPolicy" "imagePullSecrets" "keysSecret" "podSecurityContext" }}
{{- range list "match" "renderer" "drivers" }}
{{- $values := deepCopy (get $.Values .) }}
{{- $tolerations := include "meerkat.tolerations" (dict "root" $ "values" $values) | fromJsonArray }}
{{- $_ := set $config . (set $values "tolerations" $tolerations) }}
{{- end }}
{{- $_ := set $config "namespace" .Release.Namespace }}
{{- $_ = set $config "image" (include "meerkat.image" .) }}
{{- $_ = set $config "rendererImage" (.Values.renderer.image | default .Values.image) }}
{{- $_ = set $config "apiUrl" (include "meerkat.apiUrl" .) }}
{{- $_ = set $config "publicUrl" (include "meerkat.publicUrl" .) }}
{{- $_ = set $config "redisHost" (include "meerkat.redisHost" .) }}
{{- $_ = set $config "volume" (dict "claim" (include "meerkat.claim" .) "singleNode" (eq .Values.storage.accessMode "ReadWriteOnce")) }}
{{- if not (kindIs "invalid" .Values.ttlSecondsAfterFinished) }}
{{- $_ = set $config "ttlSecondsAfterFinished" (int .Values.ttlSecondsAfterFinished) }}
{{- end }}
{{- if not (kindIs "invalid" .Values.storage.keepVideosDays) }}
{{- $_ = set $config "keepVideosDays" (int .Values.storage.keepVideosDays) }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: meerkat
  namespace: {{ .Release.Namespace }}
  labels: {{- include "meerkat.labels" "config" | nindent 4 }}
data:
  cluster.json: |
    {{- toPrettyJson $config | nindent 4 }}
  {{- with .Values.scenarios }}
  scenarios.yaml: |
    {{- range . }}
    ---
    {{ toJson . }}
    {{- end }}
  {{- end }}
  {{- with .Values.auth.harnessKeys }}
  harness-keys: {{ quote . }}
  {{- end }}
  {{- with .Values.auth.portal.keys }}
  portal-keys: {{ quote . }}
  {{- end }}
