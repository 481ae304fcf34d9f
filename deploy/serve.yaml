# How the service scales. The RayService embeds this file, and Compose passes it to
# `glyphsmith serve --config`. The store, the model, the device and the token are GLYPHSMITH_
# variables, so one file serves CPU and GPU alike.
proxy_location: EveryNode
http_options:
  # KubeRay checks each proxy's health here. The network policy keeps callers away from it.
  host: 0.0.0.0
  port: 8000
grpc_options:
  port: 50051
  # Serve's own reflection would replace ours, which asks for the token.
  enable_reflection: false
  grpc_servicer_functions:
    - glyphsmith_services.serving.proxy.add_services
logging_config:
  encoding: JSON
  enable_access_log: false
applications:
  - name: glyphsmith
    import_path: glyphsmith_services.serving.application:build
    deployments:
      - name: Gateway
        autoscaling_config:
          min_replicas: 2
          max_replicas: 4
          target_ongoing_requests: 32
      - name: Encoder
        autoscaling_config:
          min_replicas: 1
          max_replicas: 8
          target_ongoing_requests: 2
      - name: Generator
        autoscaling_config:
          min_replicas: 2
          max_replicas: 16
          target_ongoing_requests: 8
