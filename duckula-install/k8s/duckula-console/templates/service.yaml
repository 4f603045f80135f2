apiVersion: v1
kind: Service
metadata:
  {{- include "console.metadata" . | nindent 2 }}
spec:
  type: {{ .Values.service.type }}
  # A login is known only to the console that took it.
  sessionAffinity: ClientIP
  selector:
    {{- include "console.selector" . | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http}
