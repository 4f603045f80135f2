{{- define "console.selector" -}}
app.kubernetes.io/name: duckula-console
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "console.metadata" -}}
name: {{ .Release.Name | quote }}
labels:
  {{- include "console.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
{{- end }}
