apiVersion: 1
providers:
  - name: cellrace
    options:
      path: /etc/grafana/dashboards
