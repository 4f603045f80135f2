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

{{- define "console.prefix" -}}
{{- with trimAll "/" (get .Values.env "DUCKULA_CONSOLE_PATH") }}/{{ . }}{{ end }}
{{- end }}

{{- define "console.scheme" -}}
{{- if or .Values.tlsSecret (get .Values.env "DUCKULA_CONSOLE_TLS_CERT") }}HTTPS{{ else }}HTTP{{ end }}
{{- end }}
