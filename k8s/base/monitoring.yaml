apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: glyphsmith
spec:
  # The alerts expect job="glyphsmith".
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {app.kubernetes.io/name: glyphsmith, app.kubernetes.io/component: serving}
  podMetricsEndpoints:
    - port: metrics
      authorization:
        credentials: {name: glyphsmith-ray, key: auth_token}
