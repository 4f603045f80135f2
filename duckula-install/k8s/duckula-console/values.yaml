# The image built from duckula's Dockerfile. To start jobs in the cluster, it must also have helm and kubectl.
image: duckula:4.1.0
imagePullPolicy: IfNotPresent
imagePullSecrets: []

# One console schedules, and the others stand by.
replicas: 1

# Variables. zk is required; rootpath and the DUCKULA_CONSOLE_* settings are the other usual ones.
env:
  zk: zookeeper:2181
  # Keeps jobs out of the console's pod, which is too small for them and would take them along when it ends.
  taskpattern: remote

# The name of an existing Secret whose entries become variables. It must have DUCKULA_SECRET_KEY, and should have
# DUCKULA_CONSOLE_FIRST_PASSWORD. The chart makes no key, since a new one would lock away every stored password.
# Jobs in this namespace take the key from it too.
existingSecret: duckula

# The data folder: an existing claim, a folder of the node, or with neither an empty folder for each pod.
storage:
  claim: ""
  hostPath: ""

service:
  type: ClusterIP
  port: 8080

# An existing Secret of the type kubernetes.io/tls, with which the console itself serves HTTPS.
tlsSecret: ""

# An Ingress is made if there is a host. The variable DUCKULA_CONSOLE_PATH gives it a prefix.
ingress:
  host: ""
  className: ""
  tlsSecret: ""
  annotations: {}

# Whether the console may run jobs in its own namespace. That lets it read every Secret there, and is of use only
# with an image that has helm and kubectl.
rbac:
  create: false

resources:
  requests:
    memory: 768Mi
  limits:
    memory: 768Mi

# These go into the pod as they are.
podLabels: {}
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
hostAliases: []
extraVolumes: []
extraVolumeMounts: []
