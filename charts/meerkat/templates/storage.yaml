{{- if not .Values.storage.existingClaim }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: meerkat-data
  namespace: {{ .Release.Namespace }}
  labels: {{- include "meerkat.labels" "data" | nindent 4 }}
  annotations:
    # Matches cost hours and money. Uninstalling leaves them, and installing again finds them.
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  accessModes: [{{ .Values.storage.accessMode }}]
  {{- if not (kindIs "invalid" .Values.storage.storageClassName) }}
  storageClassName: {{ quote .Values.storage.storageClassName }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.storage.size }}
{{- end }}
