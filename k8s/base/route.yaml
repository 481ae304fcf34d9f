# Serve speaks no TLS, so a Gateway API gateway ends it. Set the class and the host name.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: glyphsmith
spec:
  gatewayClassName: default
  listeners:
    - name: grpc
      hostname: glyphsmith.example.com
      port: 443
      protocol: HTTPS
      tls:
        mode: Terminate
        certificateRefs:
          - name: glyphsmith-tls
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata:
  name: glyphsmith
spec:
  parentRefs:
    - name: glyphsmith
  rules:
    # Ray's own service, which takes no token, is left out.
    - matches:
        - method: {service: glyphsmith.v1.Fonts}
        - method: {service: glyphsmith.v1.StyleEncoder}
        - method: {service: glyphsmith.v1.Generator}
        - method: {service: glyphsmith.v1.Jobs}
        - method: {service: grpc.health.v1.Health}
        - method: {service: grpc.reflection.v1alpha.ServerReflection}
      backendRefs:
        - {name: glyphsmith, port: 50051}
