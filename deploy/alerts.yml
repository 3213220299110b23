# Prometheus alert rules. They expect a job named cellrace that scrapes the gateways' --metrics;
# see docs/hosts/monitoring.md.
groups:
  - name: cellrace
    rules:
      - alert: CellraceDown
        expr: absent(up{job="cellrace"} == 1)
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: No gateway answers.

      - alert: CellraceCannotPlay
        expr: max by (kind) (cellrace_problems{kind=~"redis|service|partition"}) > 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "Play is affected ({{ $labels.kind }}). `cellrace status` says how."

      - alert: CellraceProblem
        expr: max by (kind) (cellrace_problems{kind!~"redis|service|partition"}) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "There is a problem ({{ $labels.kind }}). `cellrace status` says which."

      - alert: CellraceSlowMoves
        expr: >-
          histogram_quantile(0.99, sum by (le) (rate(cellrace_acknowledgement_seconds_bucket[5m])))
          > 0.5
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: One move in a hundred waits over half a second.

      - alert: CellraceLosesLeases
        expr: sum(increase(cellrace_lease_changes_total{change="lost"}[15m])) > 12
        labels:
          severity: warning
        annotations:
          summary: Workers keep losing their partitions, so they or Redis are stalling.

      - alert: CellraceBackupIsOld
        expr: time() - max(cellrace_last_backup_timestamp_seconds) > 26 * 3600
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: There has been no backup for over a day.
