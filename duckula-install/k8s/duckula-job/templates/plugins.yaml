{{- with .Values.plugins }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $.Release.Name | quote }}
  {{- include "job.metadata" $ | nindent 2 }}
binaryData:
  {{- range $path, $content := . }}
  {{ sha256sum $path | quote }}: {{ $content | quote }}
  {{- end }}
{{- end }}
