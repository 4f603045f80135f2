{{- with .Values.secretEnv }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $.Release.Name | quote }}
  {{- include "job.metadata" $ | nindent 2 }}
type: Opaque
data:
  {{- range $name, $value := . }}
  {{ $name | quote }}: {{ $value | b64enc | quote }}
  {{- end }}
{{- end }}
