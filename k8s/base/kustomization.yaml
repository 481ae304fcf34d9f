apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: glyphsmith
resources:
  - ../../deploy
  - namespace.yaml
  - ray.yaml
  - disruption.yaml
  - store.yaml
  - network.yaml
  - route.yaml
  - monitoring.yaml
# Its name ends in a hash, so a change here starts a new Ray cluster beside the old one.
configMapGenerator:
  - name: glyphsmith
    literals:
      - AWS_ENDPOINT_URL=http://store:8333
      - AWS_REGION=us-east-1
      - GLYPHSMITH_STORE=s3://glyphsmith
      - GLYPHSMITH_REPLICA_CPUS=2
configurations:
  - references.yaml
replacements:
  - source: {kind: ConfigMap, name: serve-config, fieldPath: "data.[serve.yaml]"}
    targets:
      - select: {kind: RayService}
        fieldPaths: [spec.serveConfigV2]
