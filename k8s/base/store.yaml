# One SeaweedFS node. To bring your own S3 instead, remove this file and set AWS_ENDPOINT_URL.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: store
spec:
  serviceName: store
  selector:
    matchLabels: &store {app.kubernetes.io/name: glyphsmith-store}
  template:
    metadata:
      labels: *store
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: seaweedfs
          image: chrislusf/seaweedfs:4.18
          command: [weed]
          # Its master, volume and filer ports ask for no keys, so they stay on loopback.
          args:
            - server
            - -dir=/data
            - -ip=127.0.0.1
            - -master.telemetry=false
            - -master.volumeSizeLimitMB=1024
            - -volume.max=0
            - -s3
            - -s3.ip.bind=0.0.0.0
            - -s3.port.iceberg=0
          envFrom:
            - secretRef: {name: glyphsmith-store}
          ports:
            - {name: s3, containerPort: 8333}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          resources:
            requests: {cpu: 500m, memory: 2Gi}
            limits: {memory: 2Gi}
          readinessProbe:
            httpGet: {path: /healthz, port: s3}
          livenessProbe:
            tcpSocket: {port: s3}
            initialDelaySeconds: 120
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 100Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: store
spec:
  selector: {app.kubernetes.io/name: glyphsmith-store}
  ports:
    - {name: s3, port: 8333}
