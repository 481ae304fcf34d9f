# Other namespaces get in by a label: glyphsmith.dev/access=gateway, operator or monitoring.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ray
spec:
  podSelector: &ray
    matchLabels: {app.kubernetes.io/name: glyphsmith}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [podSelector: *ray]
    - from:
        - namespaceSelector: {matchLabels: {glyphsmith.dev/access: gateway}}
        # Some controllers run a gateway's pods beside it, under this label.
        - podSelector: {matchLabels: {gateway.networking.k8s.io/gateway-name: glyphsmith}}
      ports: [port: 50051]
    - from: [namespaceSelector: {matchLabels: {glyphsmith.dev/access: operator}}]
      ports: [port: 8265, port: 8000]
    - from: [namespaceSelector: {matchLabels: {glyphsmith.dev/access: monitoring}}]
      ports: [port: 8080]
  egress:
    - to: [podSelector: *ray]
    - to: [podSelector: {matchLabels: {app.kubernetes.io/name: glyphsmith-store}}]
      ports: [port: 8333]
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    # The Kubernetes API, for Ray's autoscaler, and an outside S3; never instance metadata.
    - to: [ipBlock: {cidr: 0.0.0.0/0, except: [169.254.0.0/16]}]
      ports: [port: 443, port: 6443]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: store
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: glyphsmith-store}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [podSelector: {matchLabels: {app.kubernetes.io/name: glyphsmith}}]
      ports: [port: 8333]
