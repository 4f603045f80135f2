{{- $fixed := dict "DUCKULA_HOME" "/opt/duckula" "DUCKULA_DATA" "/data/duckula-data" "DUCKULA_CONSOLE_HOST" "0.0.0.0" "DUCKULA_KEY_SECRET" .Values.existingSecret }}
{{- with .Values.tlsSecret }}
{{- $_ := merge $fixed (dict "DUCKULA_CONSOLE_TLS_CERT" "/etc/duckula-tls/tls.crt" "DUCKULA_CONSOLE_TLS_KEY" "/etc/duckula-tls/tls.key") }}
{{- end }}
{{- if .Values.ingress.host }}
{{- $_ := set $fixed "DUCKULA_CONSOLE_PROXY" "true" }}
{{- end }}
{{- $probe := dict "port" "http" "path" (printf "%s/health/live" (include "console.prefix" .)) "scheme" (include "console.scheme" .) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "console.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  # A claim may admit only one node, and jobs run on without a console.
  strategy:
    type: Recreate
  selector:
    matchLabels:
      {{- include "console.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "console.selector" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ .Release.Name | quote }}
      # A Service named duckula-console would otherwise set DUCKULA_CONSOLE_PORT.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        {{- /* OpenShift chooses the user itself, and refuses a pod that names one. */}}
        {{- if not (.Capabilities.APIVersions.Has "security.openshift.io/v1") }}
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        {{- end }}
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      {{- range $name := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "hostAliases" }}
      {{- with get $.Values $name }}
      {{- dict $name . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      containers:
        - name: console
          image: {{ .Values.image | quote }}
          imagePullPolicy: {{ .Values.imagePullPolicy }}
          command: [/opt/duckula/bin/duckula]
          args: [console, --port, "8080"]
          ports:
            - {name: http, containerPort: 8080}
          env:
            {{- range $name, $value := merge $fixed .Values.env }}
            - name: {{ $name | quote }}
              {{- /* Kubernetes would expand $(NAME), and reads $$ as one dollar. */}}
              value: {{ $value | replace "$" "$$" | quote }}
            {{- end }}
            # Named on its own, so that the pod does not start without it and make up a key.
            - name: DUCKULA_SECRET_KEY
              valueFrom:
                secretKeyRef: {name: {{ .Values.existingSecret | quote }}, key: DUCKULA_SECRET_KEY}
          envFrom:
            - secretRef: {name: {{ .Values.existingSecret | quote }}}
          startupProbe:
            httpGet: {{ toJson $probe }}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {{ toJson $probe }}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {{ toJson $probe }}
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: data, mountPath: /data/duckula-data}
            - {name: scratch, mountPath: /data/duckula-data/tmp}
            {{- if .Values.tlsSecret }}
            - {name: tls, mountPath: /etc/duckula-tls, readOnly: true}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: data
          {{- if .Values.storage.claim }}
          persistentVolumeClaim:
            claimName: {{ .Values.storage.claim | quote }}
          {{- else if .Values.storage.hostPath }}
          hostPath:
            path: {{ .Values.storage.hostPath | quote }}
            type: Directory
          {{- else }}
          emptyDir: {}
          {{- end }}
        - name: scratch
          emptyDir: {}
        {{- with .Values.tlsSecret }}
        - name: tls
          secret: {secretName: {{ quote . }}}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
