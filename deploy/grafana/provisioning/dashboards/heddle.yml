apiVersion: 1
providers:
  - name: Heddle
    type: file
    options: {path: /etc/grafana/dashboards}
