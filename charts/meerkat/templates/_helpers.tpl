{{/* Names are fixed, because the resources are cluster-scoped and a cluster has one release. */}}

{{- define "meerkat.image" -}}
{{ required "set image to the one that you built from engine-image/Dockerfile: --set image=REPOSITORY:TAG" .Values.image }}
{{- end }}

{{/* Takes a component's name. */}}
{{- define "meerkat.labels" -}}
app.kubernetes.io/name: meerkat
app.kubernetes.io/component: {{ . }}
{{- end }}

{{/* A section's tolerations, then those that bound a pod's stay on a silent node. Takes a dict of root and values. */}}
{{- define "meerkat.tolerations" -}}
{{- $all := .values.tolerations | default list }}
{{- range list "unreachable" "not-ready" }}
{{- $all = append $all (dict "key" (print "node.kubernetes.io/" .) "operator" "Exists" "effect" "NoExecute" "tolerationSeconds" (int $.root.Values.nodeLossSeconds)) }}
{{- end }}
{{- toJson $all }}
{{- end }}

{{/* The part of a pod's spec that all share. Takes a dict of root, values and usesVolume. */}}
{{- define "meerkat.pod" -}}
enableServiceLinks: false
securityContext: {{ toJson .root.Values.podSecurityContext }}
tolerations: {{ include "meerkat.tolerations" . }}
{{- with .root.Values.imagePullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . }}
  {{- end }}
{{- end }}
{{- $placement := deepCopy (pick .values "nodeSelector" "affinity" "priorityClassName" "runtimeClassName") }}
{{- if and .usesVolume (eq .root.Values.storage.accessMode "ReadWriteOnce") }}
{{- $together := dict "topologyKey" "kubernetes.io/hostname" "labelSelector" (dict "matchLabels" (dict "meerkat.bench/volume-user" "true")) }}
{{- $affinity := dict "podAffinity" (dict "requiredDuringSchedulingIgnoredDuringExecution" (list $together)) }}
{{- $placement = mergeOverwrite $placement (dict "affinity" $affinity) }}
{{- end }}
{{- with $placement }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* The part of a container's spec that all share. Takes a dict of root and values. */}}
{{- define "meerkat.container" -}}
image: {{ include "meerkat.image" .root | quote }}
imagePullPolicy: {{ .root.Values.imagePullPolicy }}
resources: {{ toJson .values.resources }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{- define "meerkat.claim" -}}
{{ .Values.storage.existingClaim | default "meerkat-data" }}
{{- end }}

{{- define "meerkat.redisHost" -}}
meerkat-redis.{{ .Release.Namespace }}.svc:6379
{{- end }}

{{- define "meerkat.apiUrl" -}}
http://meerkat-api.{{ .Release.Namespace }}.svc
{{- end }}

{{- define "meerkat.publicUrl" -}}
{{- if .Values.publicUrl }}{{ .Values.publicUrl }}
{{- else if .Values.ingress.enabled }}http{{ if .Values.ingress.tlsSecret }}s{{ end }}://{{ .Values.ingress.host }}
{{- else }}{{ include "meerkat.apiUrl" . }}
{{- end }}
{{- end }}

{{/* What the operator and the API have in common: pod metadata, settings, probes, mounts and volumes. */}}

{{- define "meerkat.server.metadata" -}}
{{- $values := get .root.Values .component }}
{{- $labels := include "meerkat.labels" .component | fromYaml }}
{{- $checksum := include (print .root.Template.BasePath "/config.yaml") .root | sha256sum -}}
labels: {{ merge (dict "meerkat.bench/volume-user" "true") $labels ($values.podLabels | default dict) | toJson }}
annotations: {{ merge (dict "checksum/config" $checksum) ($values.podAnnotations | default dict) | toJson }}
{{- end }}

{{- define "meerkat.server.env" -}}
{{- /* Not an emptyDir, since `kubectl drain` refuses to evict a pod that has one. */ -}}
- {name: TMPDIR, value: /dev/shm}
- {name: MEERKAT_LOG_LEVEL, value: {{ .Values.logLevel }}}
- {name: MEERKAT_MAX_LIVE_MATCHES, value: {{ int .Values.maxLiveMatches | quote }}}
- {name: TURN_DEADLINE_SECONDS, value: {{ int .Values.turnDeadlineSeconds | quote }}}
{{- if .Values.scenarios }}
- {name: MEERKAT_SCENARIOS_FILE, value: /etc/meerkat/config/scenarios.yaml}
{{- end }}
{{- with .Values.redis.urlSecret }}
- name: MEERKAT_REDIS_URL
  valueFrom:
    secretKeyRef: {name: {{ quote . }}, key: url}
{{- end }}
{{- end }}

{{/* Takes the path to probe. */}}
{{- define "meerkat.server.probes" -}}
ports:
  - {name: http, containerPort: 8080}
startupProbe:
  httpGet: {path: {{ . }}, port: http}
  periodSeconds: 1
  timeoutSeconds: 5
  failureThreshold: 300
livenessProbe:
  httpGet: {path: {{ . }}, port: http}
  timeoutSeconds: 10
  failureThreshold: 6
{{- end }}

{{- define "meerkat.server.mounts" -}}
- {name: config, mountPath: /etc/meerkat/config}
- {name: data, mountPath: /data}
{{- end }}

{{- define "meerkat.server.volumes" -}}
- {name: config, configMap: {name: meerkat}}
- {name: data, persistentVolumeClaim: {claimName: {{ include "meerkat.claim" . | quote }}}}
{{- end }}
