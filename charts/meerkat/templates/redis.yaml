{{- if not .Values.redis.urlSecret }}
# It holds only heartbeats and assignments, which the services send again, so it has no volume.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: meerkat-redis
  namespace: {{ .Release.Namespace }}
  labels: {{- include "meerkat.labels" "redis" | nindent 4 }}
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "meerkat.labels" "redis" | nindent 6 }}
  template:
    metadata:
      labels: {{ merge (include "meerkat.labels" "redis" | fromYaml) (.Values.redis.podLabels | default dict) | toJson }}
      annotations: {{ .Values.redis.podAnnotations | default dict | toJson }}
    spec:
      automountServiceAccountToken: false
      {{- include "meerkat.pod" (dict "root" . "values" .Values.redis) | nindent 6 }}
      containers:
        - name: redis
          {{- include "meerkat.container" (dict "root" . "values" .Values.redis) | nindent 10 }}
          # The password goes in on standard input, so that it is on no command line.
          command: [bash, -c]
          args:
            - |
              exec redis-server - <<CONFIG
              requirepass "`cat /etc/meerkat/keys/redis-password`"
              save ""
              CONFIG
          env: {{ .Values.redis.env | default list | toJson }}
          ports:
            - {name: redis, containerPort: 6379}
          livenessProbe:
            tcpSocket: {port: redis}
          volumeMounts:
            - {name: password, mountPath: /etc/meerkat/keys}
      volumes:
        - name: password
          secret:
            secretName: {{ quote .Values.keysSecret }}
            items: [{key: redis-password, path: redis-password}]
---
apiVersion: v1
kind: Service
metadata:
  name: meerkat-redis
  namespace: {{ .Release.Namespace }}
  labels: {{- include "meerkat.labels" "redis" | nindent 4 }}
spec:
  selector: {{- include "meerkat.labels" "redis" | nindent 4 }}
  ports:
    - {name: redis, port: 6379}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: meerkat-redis
  namespace: {{ .Release.Namespace }}
  labels: {{- include "meerkat.labels" "redis" | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "meerkat.labels" "redis" | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 6379}]
      from:
        {{- range list "api" "operator" }}
        - podSelector:
            matchLabels: {{- include "meerkat.labels" . | nindent 14 }}
        {{- end }}
{{- end }}
