# A number that must stay, because maxUnavailable needs an owner that can be scaled.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: glyphsmith-workers
spec:
  minAvailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/component: serving, ray.io/node-type: worker}
