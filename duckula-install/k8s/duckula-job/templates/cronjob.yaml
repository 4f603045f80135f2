{{- if .Values.job.schedule }}
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ .Release.Name | quote }}
  {{- include "job.metadata" . | nindent 2 }}
spec:
  schedule: {{ .Values.job.schedule | quote }}
  {{- with .Values.job.timeZone }}
  timeZone: {{ . | quote }}
  {{- end }}
  concurrencyPolicy: Forbid
  successfulJobsHistoryLimit: 1
  failedJobsHistoryLimit: 1
  jobTemplate:
    spec:
      {{- include "job.spec" . | nindent 6 }}
{{- end }}
