global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

# The rules and dashboards rely on the name of the first job. To watch several clusters, give each target a cluster label.
scrape_configs:
  - job_name: heddle
    metrics_path: /actuator/prometheus
    authorization: {credentials_file: /secrets/viewer-token}
    static_configs: [{targets: ["heddle:8080"]}]
  - job_name: heddle-ports
    metrics_path: /metrics/ports
    authorization: {credentials_file: /secrets/viewer-token}
    static_configs: [{targets: ["heddle:8080"]}]
