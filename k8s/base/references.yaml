# Where KubeRay's resources name a ConfigMap, so that Kustomize can add its hash there.
nameReference:
  - kind: ConfigMap
    fieldSpecs:
      - kind: RayService
        path: spec/rayClusterConfig/headGroupSpec/template/spec/containers/envFrom/configMapRef/name
      - kind: RayService
        path: spec/rayClusterConfig/workerGroupSpecs/template/spec/containers/envFrom/configMapRef/name
      - kind: RayJob
        path: spec/rayClusterSpec/headGroupSpec/template/spec/containers/envFrom/configMapRef/name
      - kind: RayJob
        path: spec/rayClusterSpec/workerGroupSpecs/template/spec/containers/envFrom/configMapRef/name
