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
  # Without it, a run that was skipped would start as soon as the one before has ended.
  startingDeadlineSeconds: 60
  successfulJobsHistoryLimit: 1
  failedJobsHistoryLimit: 1
  jobTemplate:
    metadata:
      labels:
        {{- include "job.selector" . | nindent 8 }}
    spec:
      {{- include "job.spec" . | nindent 6 }}
{{- end }}
