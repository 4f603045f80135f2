{{- define "job.selector" -}}
app.kubernetes.io/name: duckula-job
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* An id may hold what a label may not, so it is an annotation. */}}
{{- define "job.metadata" -}}
labels:
  {{- include "job.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
  app.kubernetes.io/component: {{ .Values.job.kind | quote }}
  {{- with .Values.owner }}
  duckula.io/owner: {{ . | quote }}
  {{- end }}
annotations:
  duckula.io/kind: {{ .Values.job.kind | quote }}
  duckula.io/id: {{ .Values.job.id | quote }}
  duckula.io/action: {{ .Values.job.action | quote }}
{{- end }}

{{/* Non-empty for a job that never ends. */}}
{{- define "job.continuous" -}}
{{- if has .Values.job.kind (list "task" "consumer") }}true{{ end }}
{{- end }}
