{{- with .Values.ingress }}
{{- if .host }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "console.metadata" $ | nindent 2 }}
  annotations:
    {{- /* A login is known only to the console that took it, and ingress-nginx passes the Service's affinity by. */}}
    {{- $own := dict "nginx.ingress.kubernetes.io/affinity" "cookie" "nginx.ingress.kubernetes.io/proxy-body-size" "64m" "nginx.ingress.kubernetes.io/backend-protocol" (include "console.scheme" $) }}
    {{- merge (deepCopy .annotations) $own | toYaml | nindent 4 }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - {hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecret }}}
  {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: {{ include "console.prefix" $ | default "/" | quote }}
            pathType: Prefix
            backend:
              service: {name: {{ $.Release.Name | quote }}, port: {name: http}}
{{- end }}
{{- end }}
