# Prometheus for the Compose profile `monitoring`. Any gateway has the metrics of all processes.
global:
  scrape_interval: 5s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: cellrace
    static_configs:
      - targets: [gateway:9100]
