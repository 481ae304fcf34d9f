# One machine: the service, an S3 store and Prometheus. Secrets come from deploy/.env.
name: glyphsmith

x-store-keys: &store-keys
  AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID:?}
  AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY:?}

services:
  glyphsmith:
    image: glyphsmith:0.2.0
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: serve --host 0.0.0.0 --metrics-port 8080 --logs /data/logs --config /etc/serve.yaml
    environment:
      <<: *store-keys
      AWS_ENDPOINT_URL: http://store:8333
      AWS_REGION: us-east-1
      GLYPHSMITH_STORE: s3://glyphsmith
      GLYPHSMITH_TOKEN: ${GLYPHSMITH_TOKEN:?}
      RAY_AUTH_TOKEN_PATH: /run/secrets/ray_token
    secrets: [ray_token]
    # Calls are not encrypted, so the ports stay on this machine until a TLS proxy is in front.
    ports: ["127.0.0.1:50051:50051", "127.0.0.1:9090:9090"]
    volumes: ["./serve.yaml:/etc/serve.yaml:ro", "logs:/data"]
    shm_size: 1gb
    cap_drop: [ALL]
    stop_grace_period: 1m
    restart: unless-stopped
    depends_on:
      store: {condition: service_healthy}

  store:
    image: chrislusf/seaweedfs:4.18
    # Its master, volume and filer ports ask for no keys, so they stay on loopback.
    command: >-
      server -dir=/data -ip=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=1024
      -volume.max=0 -s3 -s3.ip.bind=0.0.0.0 -s3.port.iceberg=0
    environment: *store-keys
    volumes: ["store:/data"]
    healthcheck:
      test: wget -q -O /dev/null http://127.0.0.1:8333/healthz
      interval: 5s
      start_period: 1m
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    # An embedded Ray offers its metrics on loopback only.
    network_mode: service:glyphsmith
    secrets: [ray_token]
    volumes: ["./prometheus:/etc/prometheus:ro", "metrics:/prometheus"]
    command: --config.file=/etc/prometheus/prometheus.yaml --storage.tsdb.path=/prometheus
    restart: unless-stopped

secrets:
  ray_token: {environment: RAY_AUTH_TOKEN}

volumes:
  logs:
  metrics:
  store:
