# Hands serve.yaml to k8s/base, since Kustomize reads no plain file outside its own folder.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: serve-config
    files: [serve.yaml]
    options:
      disableNameSuffixHash: true
      annotations:
        config.kubernetes.io/local-config: "true"
