{{/* Exit code 2 is bad input and 3 a verify that found differences; running again would change neither. */}}
{{- define "job.spec" -}}
backoffLimit: 3
podFailurePolicy:
  rules:
    - action: FailJob
      onExitCodes: {operator: In, values: [2, 3]}
    - action: Ignore
      onPodConditions:
        - {type: DisruptionTarget, status: "True"}
template:
  {{- include "job.pod" . | nindent 2 }}
{{- end }}
