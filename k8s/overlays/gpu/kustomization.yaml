apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
images:
  - {name: glyphsmith, newName: registry.example.com/glyphsmith, newTag: 0.2.0-gpu}
configMapGenerator:
  - name: glyphsmith
    behavior: merge
    literals:
      - GLYPHSMITH_DEVICE=cuda
      - GLYPHSMITH_REPLICA_CPUS=1
      - GLYPHSMITH_REPLICA_GPUS=0.25
# Batch jobs stay on CPUs: tracing and writing fonts would leave a GPU idle.
patches:
  - target: {kind: RayService}
    patch: |
      - op: add
        path: /spec/rayClusterConfig/workerGroupSpecs/0/template/spec/containers/0/resources/limits/nvidia.com~1gpu
        value: "1"
      - op: add
        path: /spec/rayClusterConfig/workerGroupSpecs/0/template/spec/tolerations
        value: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
  - target: {kind: RayJob, name: glyphsmith-train}
    patch: |
      - op: add
        path: /spec/rayClusterSpec/workerGroupSpecs/0/template/spec/containers/0/resources/limits/nvidia.com~1gpu
        value: "1"
      - op: add
        path: /spec/rayClusterSpec/workerGroupSpecs/0/template/spec/tolerations
        value: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
      - op: replace
        path: /spec/entrypoint
        value: >-
          glyphsmith train s3://glyphsmith/datasets/main --output s3://glyphsmith/checkpoints/main
          --workers 2 --address auto --gpu
