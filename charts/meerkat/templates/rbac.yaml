{{- range $component := list "operator" "api" }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: meerkat-{{ $component }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "meerkat.labels" $component | nindent 4 }}
---
{{- range $kind := list "Role" "ClusterRole" }}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: meerkat-{{ $component }}
  {{- if eq $kind "Role" }}
  namespace: {{ $.Release.Namespace }}
  {{- end }}
  labels: {{- include "meerkat.labels" $component | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: meerkat-{{ $component }}}
subjects:
  - {kind: ServiceAccount, name: meerkat-{{ $component }}, namespace: {{ quote $.Release.Namespace }}}
---
{{- end }}
{{- end }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: meerkat-api
  labels: {{- include "meerkat.labels" "api" | nindent 4 }}
rules:
  - {apiGroups: [meerkat.bench], resources: [matches], verbs: [get, list, watch, create, patch, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: meerkat-api
  namespace: {{ .Release.Namespace }}
  labels: {{- include "meerkat.labels" "api" | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
---
# fence.yaml narrows the rights over namespaces and RoleBindings to the operator's own namespaces.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: meerkat-operator
  labels: {{- include "meerkat.labels" "operator" | nindent 4 }}
rules:
  - {apiGroups: [meerkat.bench], resources: [matches], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [meerkat.bench], resources: [players, experiments], verbs: [list, watch]}
  - {apiGroups: [meerkat.bench], resources: [matches/status, players/status, experiments/status], verbs: [update]}
  - {apiGroups: [""], resources: [namespaces], verbs: [list, watch, create, delete]}
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [create]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], resourceNames: [meerkat-operator], verbs: [get]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], resourceNames: [meerkat-tenant], verbs: [get, bind]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: meerkat-operator
  namespace: {{ .Release.Namespace }}
  labels: {{- include "meerkat.labels" "operator" | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [pods, services], verbs: [get, list, watch, create, delete]}
  - {apiGroups: [""], resources: [secrets], verbs: [get, create]}
  - {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch, create, delete]}
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [get, create, delete]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [meerkat-operator], verbs: [get, update]}
---
# The operator binds this to itself in each namespace that it makes. It also owns those namespaces, the matches'
# pods and the render Jobs, so they go with the release.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: meerkat-tenant
  labels: {{- include "meerkat.labels" "operator" | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [pods, secrets], verbs: [get, create, delete]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [""], resources: [serviceaccounts], verbs: [get, create]}
  - {apiGroups: [apps], resources: [deployments], verbs: [get, create, patch, delete]}
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [get, create]}
