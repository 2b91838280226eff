# For `promtool test rules`. The second server's equal figures must not double an alert.
rule_files: [alerts.yaml]
tests:
  - name: a quiet fleet raises nothing
    interval: 1m
    input_series:
      - { series: 'qualm_approvals_open{job="a"}', values: 1x20 }
      - { series: 'qualm_approval_oldest_seconds{job="a"}', values: 0+60x20 }
      - { series: 'qualm_breakers_open{job="a", scope="agent", state="half-open"}', values: 1x20 }
      - { series: 'qualm_failed_rollbacks_total{job="a"}', values: 3x20 }
      - { series: 'qualm_low_confidence_total{job="a"}', values: 9x10 10x9 }
      - { series: 'qualm_drift_alerts_total{job="a", kind="shift"}', values: 2x20 }
      - { series: 'qualm_outbox_lag_seconds{job="a"}', values: 0x18 90 90 }
    promql_expr_test:
      - { expr: 'ALERTS{alertstate="firing"}', eval_time: 20m, exp_samples: [] }

  - name: each signal raises its alert once
    interval: 1m
    input_series:
      - { series: 'qualm_approvals_open{job="a"}', values: 1x20 }
      - { series: 'qualm_approval_oldest_seconds{job="a", instance="1"}', values: 1000+60x20 }
      - { series: 'qualm_approval_oldest_seconds{job="a", instance="2"}', values: 1000+60x20 }
      - { series: 'qualm_breakers_open{job="a", scope="agent", state="open"}', values: 1x20 }
      - { series: 'qualm_breakers_open{job="a", scope="fleet", state="open"}', values: 0x19 1 }
      - { series: 'qualm_failed_rollbacks_total{job="a"}', values: 0x19 1 }
      - { series: 'qualm_low_confidence_total{job="a"}', values: 0+1x20 }
      - { series: 'qualm_drift_alerts_total{job="a", kind="evasion"}', values: 0x19 1 }
      - { series: 'qualm_outbox_lag_seconds{job="a"}', values: 0+60x20 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="QualmApprovalWaiting"}', value: 1 }
          - { labels: '{alertname="QualmBreakerOpen"}', value: 1 }
          - { labels: '{alertname="QualmFleetBreakerOpen"}', value: 1 }
          - { labels: '{alertname="QualmRollbackFailed"}', value: 1 }
          - { labels: '{alertname="QualmLowConfidence"}', value: 1 }
          - { labels: '{alertname="QualmDrift"}', value: 1 }
          - { labels: '{alertname="QualmOutboxLagging"}', value: 1 }

  - name: silence is an alert
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: [{ labels: '{alertname="QualmUnobserved"}', value: 1 }]
