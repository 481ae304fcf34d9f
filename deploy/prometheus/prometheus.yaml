global:
  scrape_interval: 15s
rule_files:
  - alerts.yaml
scrape_configs:
  - job_name: glyphsmith
    authorization:
      credentials_file: /run/secrets/ray_token
    static_configs:
      - targets: ["127.0.0.1:8080"]
