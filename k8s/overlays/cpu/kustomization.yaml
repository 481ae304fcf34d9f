apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
images:
  - {name: glyphsmith, newName: registry.example.com/glyphsmith, newTag: 0.2.0}
