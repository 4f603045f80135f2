{{- if include "job.continuous" . }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name | quote }}
  {{- include "job.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  revisionHistoryLimit: 2
  strategy:
    {{- if .Values.storage.claim }}
    # A claim may admit only one node, where a second pod would wait for ever.
    type: Recreate
    {{- else }}
    # The new pod stands by until the old one ends.
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- end }}
  selector:
    matchLabels:
      {{- include "job.selector" . | nindent 6 }}
  template:
    {{- include "job.pod" . | nindent 4 }}
{{- end }}
