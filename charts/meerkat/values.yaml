# Built from engine-image/Dockerfile. The one required value.
image: ""
imagePullPolicy: IfNotPresent
# Names of Secrets in the release's namespace. They are copied into each driver's, where no container can read them.
imagePullSecrets: []

# Matches past this number wait if they were applied, and get 429 if they were posted.
maxLiveMatches: 20
turnDeadlineSeconds: 1200
# Deletes a Match this long after it ends, unless it sets its own. Its data stays. Unset, it stays too.
ttlSecondsAfterFinished: null
# More scenarios, such as {id: long, name: Long arena, turns: 300, mapSize: 4}.
scenarios: []
logLevel: info
# A pod is replaced once Kubernetes has marked its node as silent for this long.
nodeLossSeconds: 60

storage:
  # With ReadWriteOnce, every pod that mounts the volume runs on one node. To use more nodes, choose ReadWriteMany.
  accessMode: ReadWriteOnce
  size: 50Gi
  # Unset, the cluster's default class.
  storageClassName: null
  # A claim of your own, in place of the chart's. accessMode must still describe it.
  existingClaim: ""
  # Deletes frames and videos this long after they were rendered. A video is rendered again when it is asked for.
  keepVideosDays: null

# The operator makes this Secret if it is missing. It holds match.pem, issuer.pem and redis-password.
keysSecret: meerkat-keys

auth:
  # Public keys of other issuers of harness tokens, as PEM or a JWK set.
  harnessKeys: ""
  # The URL of another issuer's list of revoked token ids.
  revocationsUrl: ""
  # A portal that sends a signed-in person's JWT in a header.
  portal:
    header: ""
    keys: ""
    audience: ""

ingress:
  enabled: false
  className: ""
  host: ""
  # The Secret with the host's certificate.
  tlsSecret: ""
  # Allow answers that take 130 s: observe waits for up to 60 s, and creating a match for up to 120 s.
  annotations: {}

# A PodMonitor and a PrometheusRule, for prometheus-operator.
monitoring:
  # true, false, or auto: wherever its CRDs are installed.
  enabled: auto
  # What your Prometheus selects them by, such as {release: kube-prometheus-stack}.
  labels: {}
  # Added to every alert, for routing.
  alertLabels: {}
  # Keep it well under half of the shortest turn deadline.
  interval: 10s

# Where drivers outside the cluster reach the API. Unset, the Ingress's address, or else the Service's.
publicUrl: ""

# Of every pod. On OpenShift, set runAsUser, runAsGroup and fsGroup to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault

# Each section below also takes nodeSelector, tolerations, affinity, priorityClassName, runtimeClassName,
# podLabels, podAnnotations, and env as a container takes it.

operator:
  # One leads; any others stand by.
  replicas: 1
  resources:
    requests: { cpu: 50m, memory: 192Mi }
    limits: { memory: 1Gi }

api:
  replicas: 2
  serviceType: ClusterIP
  serviceAnnotations: {}
  resources:
    requests: { cpu: 100m, memory: 192Mi }
    limits: { memory: 1Gi }

redis:
  # A Secret whose key `url` names a Redis of your own, in place of the chart's.
  urlSecret: ""
  resources:
    requests: { cpu: 10m, memory: 32Mi }
    limits: { memory: 256Mi }

match:
  # Of the barrier, and of Freeciv.
  resources:
    requests: { cpu: 50m, memory: 192Mi }
    limits: { memory: 1Gi }
  engineResources:
    requests: { cpu: 50m, memory: 192Mi }
    limits: { memory: 1Gi }

renderer:
  # Needed only where `image` is the slim target, which has no ffmpeg.
  image: ""
  # Whether an Experiment's matches get videos.
  experiments: true
  # Jobs at a time. The other renders wait.
  parallelism: 2
  # Below the matches, which may take a render's place.
  priorityClassName: meerkat-render
  resources:
    requests: { cpu: 500m, memory: 640Mi }
    limits: { memory: 2Gi }

# Drivers, and Player services.
drivers:
  # Added to each driver's namespace.
  namespaceLabels: {}
  resources:
    requests: { cpu: 10m, memory: 128Mi }
    limits: { memory: 1Gi, ephemeral-storage: 1Gi }
  # NetworkPolicy rules for reaching model providers. Add one for a model served on a private address.
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock:
            cidr: 2000::/3
