{{- /* RBAC cannot say "only namespaces with this label" or "only without a driver", so admission does. */}}
{{- range $component := list "operator" "api" }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: meerkat-{{ $component }}
  labels: {{- include "meerkat.labels" $component | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConditions:
    - name: own-account
      expression: request.userInfo.username == 'system:serviceaccount:{{ $.Release.Namespace }}:meerkat-{{ $component }}'
  {{- if eq $component "operator" }}
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE, DELETE]}
      - {apiGroups: [rbac.authorization.k8s.io], apiVersions: [v1], resources: [rolebindings], operations: [CREATE]}
  variables:
    - name: subject
      expression: "request.operation == 'DELETE' ? oldObject : object"
    - name: target
      expression: "request.kind.kind == 'Namespace' ? variables.subject.metadata : dyn(namespaceObject.metadata)"
  validations:
    - expression: >-
        variables.target.name.startsWith('meerkat-') && has(variables.target.labels) &&
        'meerkat.bench/tenant' in variables.target.labels &&
        variables.target.labels[?'pod-security.kubernetes.io/enforce'].orValue('') == 'restricted'
      message: the meerkat operator may act only on the restricted namespaces that it makes for drivers
  {{- else }}
  matchConstraints:
    resourceRules:
      - {apiGroups: [meerkat.bench], apiVersions: ["*"], resources: [matches], operations: [CREATE]}
  validations:
    - expression: object.spec.?seats.orValue([]).all(seat, !has(seat.driver) && !has(seat.expertDriver))
      message: the meerkat API may not name a driver, since a driver can spend a Secret
  {{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: meerkat-{{ $component }}
  labels: {{- include "meerkat.labels" $component | nindent 4 }}
spec:
  policyName: meerkat-{{ $component }}
  validationActions: [Deny]
---
{{- end }}
