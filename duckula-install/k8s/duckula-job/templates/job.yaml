{{- if not (or (include "job.continuous" .) .Values.job.schedule) }}
{{- $spec := include "job.spec" . }}
apiVersion: batch/v1
kind: Job
metadata:
  # A Job cannot be changed. Named after its content, it is replaced by a change and left running otherwise.
  name: {{ printf "%s-%s" .Release.Name (sha256sum $spec | trunc 8) | quote }}
  {{- include "job.metadata" . | nindent 2 }}
spec:
  {{- $spec | nindent 2 }}
{{- end }}
