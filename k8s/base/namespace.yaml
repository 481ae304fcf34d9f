apiVersion: v1
kind: Namespace
metadata:
  name: glyphsmith
  labels:
    pod-security.kubernetes.io/enforce: restricted
