{{- define "job.pod" -}}
{{- $serves := eq .Values.job.action "run" -}}
{{- $annotations := dict "duckula.io/checksum" (list .Values.secretEnv .Values.plugins | toJson | sha256sum) -}}
{{- if $serves }}
{{- $_ := merge $annotations (dict "prometheus.io/scrape" "true" "prometheus.io/port" "2780") -}}
{{- end -}}
metadata:
  labels:
    {{- merge (include "job.selector" . | fromYaml) .Values.podLabels | toYaml | nindent 4 }}
  annotations:
    {{- merge (deepCopy .Values.podAnnotations) $annotations | toYaml | nindent 4 }}
spec:
  restartPolicy: {{ if include "job.continuous" . }}Always{{ else }}Never{{ end }}
  automountServiceAccountToken: false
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
  tolerations:
    {{- /* By default a pod stays on a lost node for 300 s. The job's lock makes an early replacement safe. */}}
    {{- $tolerated := list }}
    {{- range .Values.tolerations }}
    {{- $tolerated = append $tolerated .key }}
    - {{ toJson . }}
    {{- end }}
    {{- range $taint := list "node.kubernetes.io/not-ready" "node.kubernetes.io/unreachable" }}
    {{- if not (has $taint $tolerated) }}
    - {key: {{ $taint }}, operator: Exists, effect: NoExecute, tolerationSeconds: 15}
    {{- end }}
    {{- end }}
  {{- if gt (int .Values.replicas) 1 }}
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: kubernetes.io/hostname
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels:
          {{- include "job.selector" . | nindent 10 }}
  {{- end }}
  {{- range $name := list "serviceAccountName" "imagePullSecrets" "nodeSelector" "affinity" "hostAliases" }}
  {{- with get $.Values $name }}
  {{- dict $name . | toYaml | nindent 2 }}
  {{- end }}
  {{- end }}
  containers:
    - {{- include "job.container" . | nindent 6 }}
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
      emptyDir: {sizeLimit: {{ .Values.scratchLimit | quote }}}
    {{- with .Values.plugins }}
    - name: plugins
      configMap:
        name: {{ $.Release.Name | quote }}
        items:
          {{- range $path, $content := . }}
          - key: {{ sha256sum $path | quote }}
            path: {{ $path | quote }}
          {{- end }}
    {{- end }}
    {{- with .Values.extraVolumes }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}

{{- define "job.container" -}}
{{- $job := .Values.job -}}
{{- $fixed := dict "DUCKULA_HOME" "/opt/duckula" "DUCKULA_DATA" "/data/duckula-data" "DUCKULA_HTTP" "0.0.0.0:2780" -}}
name: job
image: {{ .Values.image | quote }}
imagePullPolicy: {{ .Values.imagePullPolicy }}
command: [/opt/duckula/bin/duckula]
{{- if eq $job.action "run" }}
args: [run, {{ $job.kind | quote }}, {{ $job.id | quote }}]
ports:
  - {name: http, containerPort: 2780}
startupProbe:
  httpGet: {path: /live, port: http}
  periodSeconds: 2
  failureThreshold: 90
livenessProbe:
  httpGet: {path: /live, port: http}
  timeoutSeconds: 5
  failureThreshold: 6
readinessProbe:
  httpGet: {path: /ready, port: http}
  timeoutSeconds: 5
{{- else }}
args: [verify, {{ $job.id | quote }}]
{{- end }}
env:
  {{- range $name, $value := merge $fixed .Values.env }}
  - name: {{ $name | quote }}
    {{- /* Kubernetes would expand $(NAME), and reads $$ as one dollar. */}}
    value: {{ $value | replace "$" "$$" | quote }}
  {{- end }}
  {{- range $name, $secret := .Values.secretRefs }}
  - name: {{ $name | quote }}
    valueFrom:
      secretKeyRef: {name: {{ $secret | quote }}, key: {{ $name | quote }}}
  {{- end }}
{{- if or .Values.existingSecrets .Values.secretEnv }}
envFrom:
  {{- range .Values.existingSecrets }}
  - secretRef: {name: {{ . | quote }}}
  {{- end }}
  {{- if .Values.secretEnv }}
  - secretRef: {name: {{ .Release.Name | quote }}}
  {{- end }}
{{- end }}
resources:
  {{- toYaml .Values.resources | nindent 2 }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
terminationMessagePolicy: FallbackToLogsOnError
volumeMounts:
  - {name: data, mountPath: /data/duckula-data}
  - {name: scratch, mountPath: /data/duckula-data/tmp}
  {{- if .Values.plugins }}
  - {name: plugins, mountPath: /data/duckula-data/plugins, readOnly: true}
  {{- end }}
  {{- with .Values.extraVolumeMounts }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}
