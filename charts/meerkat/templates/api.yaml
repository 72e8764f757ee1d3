apiVersion: apps/v1
kind: Deployment
metadata:
  name: meerkat-api
  namespace: {{ .Release.Namespace }}
  labels: {{- include "meerkat.labels" "api" | nindent 4 }}
spec:
  replicas: {{ .Values.api.replicas }}
  selector:
    matchLabels: {{- include "meerkat.labels" "api" | nindent 6 }}
  template:
    metadata: {{- include "meerkat.server.metadata" (dict "root" . "component" "api") | nindent 6 }}
    spec:
      serviceAccountName: meerkat-api
      {{- include "meerkat.pod" (dict "root" . "values" .Values.api "usesVolume" true) | nindent 6 }}
      containers:
        - name: api
          args: [api, --config, /etc/meerkat/config/cluster.json]
          {{- include "meerkat.container" (dict "root" . "values" .Values.api) | nindent 10 }}
          {{- include "meerkat.server.probes" "/health" | nindent 10 }}
          env:
            {{- include "meerkat.server.env" . | nindent 12 }}
            - {name: MEERKAT_RENDER_REQUESTS, value: /data}
            - {name: MEERKAT_KEYS, value: /etc/meerkat/keys}
            {{- if not .Values.redis.urlSecret }}
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: {{ quote .Values.keysSecret }}, key: redis-password}
            - name: MEERKAT_REDIS_URL
              value: redis://:$(REDIS_PASSWORD)@{{ include "meerkat.redisHost" . }}
            {{- end }}
            {{- if .Values.auth.harnessKeys }}
            - {name: MEERKAT_HARNESS_KEYS_FILE, value: /etc/meerkat/config/harness-keys}
            {{- end }}
            {{- with .Values.auth.revocationsUrl }}
            - {name: MEERKAT_REVOCATIONS, value: {{ quote . }}}
            {{- end }}
            {{- with .Values.auth.portal }}
            {{- if or .header .keys }}
            {{- $_ := required "set auth.portal.keys too: an unsigned header is never trusted" .keys }}
            - {name: MEERKAT_PORTAL_HEADER, value: {{ required "set auth.portal.header too" .header | quote }}}
            - {name: MEERKAT_PORTAL_KEYS_FILE, value: /etc/meerkat/config/portal-keys}
            - {name: MEERKAT_PORTAL_AUDIENCE, value: {{ quote .audience }}}
            {{- end }}
            {{- end }}
            {{- with .Values.api.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          volumeMounts:
            {{- include "meerkat.server.mounts" . | nindent 12 }}
            - {name: keys, mountPath: /etc/meerkat/keys}
      volumes:
        {{- include "meerkat.server.volumes" . | nindent 8 }}
        - {name: keys, secret: {secretName: {{ quote .Values.keysSecret }}}}
---
apiVersion: v1
kind: Service
metadata:
  name: meerkat-api
  namespace: {{ .Release.Namespace }}
  labels: {{- include "meerkat.labels" "api" | nindent 4 }}
  annotations: {{ toJson .Values.api.serviceAnnotations }}
spec:
  type: {{ .Values.api.serviceType }}
  selector: {{- include "meerkat.labels" "api" | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http}
