# For `promtool test rules`.
rule_files: [../../deploy/alerts.yml]
tests:
  - name: a healthy server, of which one gateway is being restarted
    interval: 1m
    input_series:
      - { series: 'up{job="cellrace",instance="a"}', values: 1x90 }
      - { series: 'up{job="cellrace",instance="b"}', values: 0x90 }
      - { series: 'cellrace_problems{kind="service"}', values: 0x88 1 1 }
      - { series: cellrace_last_backup_timestamp_seconds, values: 0x90 }
      - { series: 'cellrace_acknowledgement_seconds_bucket{le="0.1"}', values: 0+100x90 }
      - { series: 'cellrace_acknowledgement_seconds_bucket{le="+Inf"}', values: 0+100x90 }
      - { series: 'cellrace_lease_changes_total{change="lost"}', values: 0x80 4x9 }
    promql_expr_test:
      - { expr: 'ALERTS{alertstate="firing"}', eval_time: 90m, exp_samples: [] }

  - name: everything is wrong
    interval: 1m
    input_series:
      - { series: 'up{job="cellrace"}', values: 0x90 }
      - { series: 'cellrace_problems{kind="service"}', values: 1x90 }
      - { series: 'cellrace_problems{kind="archive"}', values: 1x90 }
      - { series: cellrace_last_backup_timestamp_seconds, values: -100000+0x90 }
      - { series: 'cellrace_acknowledgement_seconds_bucket{le="0.5"}', values: 0+90x90 }
      - { series: 'cellrace_acknowledgement_seconds_bucket{le="1.0"}', values: 0+100x90 }
      - { series: 'cellrace_acknowledgement_seconds_bucket{le="+Inf"}', values: 0+100x90 }
      - { series: 'cellrace_lease_changes_total{change="lost"}', values: 0+4x90 }
    promql_expr_test:
      - expr: count by (alertname, kind) (ALERTS{alertstate="firing"})
        eval_time: 90m
        exp_samples:
          - { labels: '{alertname="CellraceDown"}', value: 1 }
          - { labels: '{alertname="CellraceCannotPlay",kind="service"}', value: 1 }
          - { labels: '{alertname="CellraceProblem",kind="archive"}', value: 1 }
          - { labels: '{alertname="CellraceSlowMoves"}', value: 1 }
          - { labels: '{alertname="CellraceLosesLeases"}', value: 1 }
          - { labels: '{alertname="CellraceBackupIsOld"}', value: 1 }
