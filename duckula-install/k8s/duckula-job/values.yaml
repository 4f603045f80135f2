# The image built from duckula's Dockerfile, under a name that the cluster can pull.
image: duckula:4.1.0
imagePullPolicy: IfNotPresent
imagePullSecrets: []

# The stored job to run. A task or a consumer becomes a Deployment; anything else a Job, or with a schedule a CronJob.
job:
  kind: task
  id: example
  # run, or for a dump also verify.
  action: run
  schedule: ""
  # The schedule's zone, such as Asia/Shanghai; empty for the cluster's.
  timeZone: ""

# A task's further pods are hot standbys, and a consumer's share its work.
replicas: 1

# Variables. zk is required; rootpath and DUCKULA_JAVA_OPTS are the other usual ones.
env:
  zk: zookeeper:2181
# Variables that are kept in a Secret, such as DUCKULA_SECRET_KEY.
secretEnv: {}
# The names of existing Secrets whose entries become variables.
existingSecrets: []
# Single variables, each with the name of the existing Secret that has an entry for it: {DUCKULA_SECRET_KEY: duckula}.
secretRefs: {}

# The data folder: an existing claim, a folder of the node, or with neither an empty folder for each pod.
storage:
  claim: ""
  hostPath: ""

# The room for transactions that do not fit in the heap. A pod that takes more is evicted, before the node's disk fills.
scratchLimit: 20Gi

# The path of each jar under plugins/, and its content in Base64. If there is any, they hide the storage's plugins.
plugins: {}

resources:
  requests:
    memory: 512Mi
  limits:
    memory: 512Mi

# Tells a console which releases are its own. Leave it empty when you install the chart yourself.
owner: ""

# These go into the pod as they are.
serviceAccountName: ""
podLabels: {}
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
hostAliases: []
extraVolumes: []
extraVolumeMounts: []
