# Only what calls for a person. Every server of a fleet reports the same figures, so the rules take their maximum.
groups:
  - name: qualm
    rules:
      - alert: QualmApprovalWaiting
        expr: max by (job) (qualm_approval_oldest_seconds) > 1800
        labels: { severity: warning }
        annotations:
          summary: A question has waited for {{ $value | humanizeDuration }}.
          description: Its run can't go on. Answer it in the console's inbox, or with `qualm approvals`.

      - alert: QualmBreakerOpen
        expr: max by (job, scope) (qualm_breakers_open{state="open", scope!="fleet"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A breaker of scope {{ $labels.scope }} is open.
          description: Every change that it covers asks a person. `qualm breakers` gives the cause.

      - alert: QualmFleetBreakerOpen
        expr: max by (job) (qualm_breakers_open{state="open", scope="fleet"}) > 0
        labels: { severity: critical }
        annotations:
          summary: The whole fleet's breaker is open.
          description: No agent changes anything unattended. `qualm breakers` gives the cause.

      - alert: QualmRollbackFailed
        expr: max by (job) (increase(qualm_failed_rollbacks_total[30m])) > 0
        labels: { severity: critical }
        annotations:
          summary: A rollback or undo left changes behind.
          description: The console's runs that need attention list what was not taken back, and why.

      - alert: QualmLowConfidence
        expr: max by (job) (increase(qualm_low_confidence_total[30m])) >= 5
        labels: { severity: warning }
        annotations:
          summary: Planners keep proposing changes that they are unsure of.
          description: Look for a goal that is unclear, or a tool or model that has changed.

      - alert: QualmDrift
        expr: max by (job, kind) (increase(qualm_drift_alerts_total[1h])) > 0
        labels: { severity: warning }
        annotations:
          summary: An agent is drifting ({{ $labels.kind }}).
          description: See what it tried with `qualm drift`, and review its memories.

      - alert: QualmOutboxLagging
        expr: max by (job) (qualm_outbox_lag_seconds) > 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Events have not reached NATS for {{ $value | humanizeDuration }}.
          description: Nothing is lost, but other workers hear of scars and orders late. Check NATS.

      - alert: QualmUnobserved
        expr: absent(qualm_approvals_open)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No Qualm server is being scraped, so no other alert can fire.
          description: Check that `qualm up` runs, and that the scraper's token is live.
