# One list, so that the service and the two jobs can share their pods' settings by anchor.
apiVersion: v1
kind: List
items:
  - apiVersion: ray.io/v1
    kind: RayService
    metadata:
      name: glyphsmith
    spec:
      serveConfigV2: Kustomize puts deploy/serve.yaml here.
      # Traffic moves only when the whole new cluster is ready, so no call meets two models.
      upgradeStrategy: {type: NewCluster}
      serveService:
        metadata: {name: glyphsmith}
        spec:
          ports:
            - {name: serve, port: 8000}
            - {name: serve-grpc, port: 50051, appProtocol: kubernetes.io/h2c}
      rayClusterConfig:
        rayVersion: &ray-version 2.61.0
        authOptions: &ray-token {mode: token, secretName: glyphsmith-ray}
        enableInTreeAutoscaling: true
        autoscalerOptions:
          securityContext: &confined
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
        headGroupSpec:
          rayStartParams: &head-parameters {num-cpus: "0"}
          template:
            metadata: &serving
              labels: {app.kubernetes.io/name: glyphsmith, app.kubernetes.io/component: serving}
            spec:
              securityContext: &non-root
                runAsNonRoot: true
                runAsUser: 10001
                seccompProfile: {type: RuntimeDefault}
              terminationGracePeriodSeconds: 90
              containers:
                - &head
                  name: ray
                  image: glyphsmith:0.2.0
                  securityContext: *confined
                  envFrom: &settings
                    - configMapRef: {name: glyphsmith}
                    - secretRef: {name: glyphsmith-store}
                  env: &api-token
                    - name: GLYPHSMITH_TOKEN
                      valueFrom:
                        secretKeyRef: {name: glyphsmith-api, key: token}
                  # Listing any port drops KubeRay's defaults, so all are here.
                  ports:
                    - {name: gcs-server, containerPort: 6379}
                    - {name: dashboard, containerPort: 8265}
                    - {name: metrics, containerPort: 8080}
                    - {name: serve, containerPort: 8000}
                    - {name: serve-grpc, containerPort: 50051}
                  resources:
                    requests: {cpu: "2", memory: 8Gi}
                    limits: {memory: 8Gi}
                  readinessProbe:
                    httpGet: {path: /api/gcs_healthz, port: 8265}
                    timeoutSeconds: 5
                  livenessProbe: &raylet-lives
                    httpGet: {path: /api/local_raylet_healthz, port: 52365}
                    initialDelaySeconds: 60
                    timeoutSeconds: 5
                    failureThreshold: 12
        workerGroupSpecs:
          - groupName: models
            replicas: 2
            minReplicas: 2
            maxReplicas: 14
            rayStartParams: {}
            template:
              metadata: *serving
              spec:
                securityContext: *non-root
                automountServiceAccountToken: false
                terminationGracePeriodSeconds: 90
                containers:
                  - &worker
                    name: ray
                    image: glyphsmith:0.2.0
                    securityContext: *confined
                    envFrom: *settings
                    env: *api-token
                    ports:
                      - {name: metrics, containerPort: 8080}
                      - {name: serve, containerPort: 8000}
                      - {name: serve-grpc, containerPort: 50051}
                    resources:
                      requests: {cpu: "4", memory: 12Gi}
                      limits: {cpu: "4", memory: 12Gi}
                    # Unlike gRPC health, this also fails while the node drains.
                    readinessProbe:
                      httpGet: {path: /-/healthz, port: 8000}
                      periodSeconds: 5
                      timeoutSeconds: 5
                    livenessProbe: *raylet-lives

  - apiVersion: ray.io/v1
    kind: RayJob
    metadata:
      name: glyphsmith-batch
    spec: &job
      entrypoint: >-
        glyphsmith batch s3://glyphsmith/libraries/in s3://glyphsmith/libraries/out --address auto
      # Applying the manifests starts no job; setting this to false does.
      suspend: true
      shutdownAfterJobFinishes: true
      submissionMode: HTTPMode
      rayClusterSpec:
        rayVersion: *ray-version
        authOptions: *ray-token
        headGroupSpec:
          rayStartParams: *head-parameters
          template:
            metadata: &working
              labels: {app.kubernetes.io/name: glyphsmith, app.kubernetes.io/component: job}
            spec:
              securityContext: *non-root
              automountServiceAccountToken: false
              containers:
                - <<: *head
                  env: []
        workerGroupSpecs:
          - groupName: workers
            replicas: 2
            minReplicas: 2
            maxReplicas: 2
            rayStartParams: {}
            template:
              metadata: *working
              spec:
                securityContext: *non-root
                automountServiceAccountToken: false
                containers:
                  - <<: *worker
                    env: []
                    readinessProbe:
                      httpGet: {path: /api/local_raylet_healthz, port: 52365}

  - apiVersion: ray.io/v1
    kind: RayJob
    metadata:
      name: glyphsmith-train
    spec:
      <<: *job
      entrypoint: >-
        glyphsmith train s3://glyphsmith/datasets/main --output s3://glyphsmith/checkpoints/main
        --workers 2 --address auto
      # Training resumes from its last checkpoint.
      backoffLimit: 2
