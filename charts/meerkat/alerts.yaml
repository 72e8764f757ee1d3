# Prometheus reads this file as it is, and the chart serves it as a PrometheusRule. docs/alerts.md has the runbook.
# No rule depends on a job's name, and each drops the target's labels, so that a new pod raises no second alert.
groups:
  - name: meerkat-matches
    # A stalled seat has only half of its deadline left, so nothing here may add delay.
    interval: 10s
    rules:
      - alert: MeerkatSeatStalled
        expr: |
          min by (match, seat, challenger) (meerkat_seat_remaining_seconds)
            <= on (match) group_left () max by (match) (meerkat_match_deadline_seconds) / 2
          unless on (match) (meerkat_match_paused == 1 or meerkat_seat_outage)
        labels:
          severity: critical
        annotations:
          summary: >-
            Seat {{ $labels.seat }} ({{ printf "%q" $labels.challenger }}) of match {{ $labels.match }} has stalled,
            and is DNF in {{ humanizeDuration $value }}.
          description: Pause the match to stop the clock, then restart the seat's driver.
          runbook: docs/alerts.md#meerkatseatstalled

      - alert: MeerkatSeatLost
        expr: |
          max by (match, seat, challenger, cause) (meerkat_seat_dnf)
          unless on (match) meerkat_match_paused == 1
        labels:
          severity: warning
        annotations:
          summary: >-
            Seat {{ $labels.seat }} ({{ printf "%q" $labels.challenger }}) of match {{ $labels.match }} is DNF:
            {{ $labels.cause }}.
          description: The engine plays the seat now. To give it back, resume the match from the row's dnfTurn.
          runbook: docs/alerts.md#meerkatseatlost

      - alert: MeerkatProviderOutage
        expr: |
          max by (match, seat, challenger) (meerkat_seat_outage)
          unless on (match) meerkat_match_paused == 1
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: >-
            Match {{ $labels.match }} is held: the provider of seat {{ $labels.seat }}
            ({{ printf "%q" $labels.challenger }}) is down.
          description: The clocks run again when the seat's grace is used up. Pause the match to hold it for longer.
          runbook: docs/alerts.md#meerkatprovideroutage

      # Its barrier is silent; or it waits for no seat, and yet stays on one turn; or a seat never ends its turn.
      - alert: MeerkatMatchNotAdvancing
        expr: |
          group by (match) (
            (meerkat_match_in_play unless on (match) meerkat_match_turn)
            or (
              (meerkat_match_turn and changes(meerkat_match_turn[1m]) == 0)
              unless on (match) (meerkat_seat_waited_seconds or meerkat_match_phase{phase=~"Finished|Failed"})
            )
            or (
              meerkat_seat_waited_seconds > on (match) group_left () 3 * max by (match) (meerkat_match_deadline_seconds)
              unless on (match) meerkat_seat_outage
            )
          )
          unless on (match) meerkat_match_paused == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Match {{ $labels.match }} is not advancing.
          description: Its status gives the phase, any error, and the seats that it waits for.
          runbook: docs/alerts.md#meerkatmatchnotadvancing

      # The count comes from the journal and carries over to each new pod, so increase() would miss a pod's first.
      - alert: MeerkatMatchKeepsRecovering
        expr: |
          max by (match) (max_over_time(meerkat_match_recoveries_total[30m]))
            - min by (match) (min_over_time(meerkat_match_recoveries_total[30m])) >= 3
          and on (match) (meerkat_match_in_play or meerkat_match_phase{phase=~"Running|Recovering"})
          unless on (match) meerkat_match_paused == 1
        labels:
          severity: warning
        annotations:
          summary: Match {{ $labels.match }} has recovered from {{ $value }} crashes in 30 minutes.
          description: No move is lost, but a match that crashes without getting further becomes Failed.
          runbook: docs/alerts.md#meerkatmatchkeepsrecovering

      - alert: MeerkatMatchBlocked
        expr: max by (match, name, reason) (meerkat_match_not_ready{reason!="Recovering"})
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Match {{ $labels.name }} ({{ $labels.match }}) is not Ready: {{ $labels.reason }}."
          description: kubectl describe match {{ $labels.name }} gives the cause and the fix.
          runbook: docs/alerts.md#meerkatmatchblocked

      - alert: MeerkatMatchFailed
        expr: max by (match) (meerkat_match_failed)
        labels:
          severity: critical
        annotations:
          summary: Match {{ $labels.match }} has Failed, and ranks nobody.
          description: Its status gives the error. It can be resumed from its last save.
          runbook: docs/alerts.md#meerkatmatchfailed

  - name: meerkat-installation
    interval: 1m
    rules:
      - alert: MeerkatRenderFailed
        expr: max by (match) (meerkat_render_failed)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Match {{ $labels.match }} could not be rendered.
          description: Its result is safe. The cause is in render-error.txt in its directory, or in the render Job's log.
          runbook: docs/alerts.md#meerkatrenderfailed

      # A render is the first to give way on a full cluster, so it is allowed a long wait.
      - alert: MeerkatRenderBlocked
        expr: max by (match, reason) (meerkat_render_blocked)
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "The cluster cannot run the render of match {{ $labels.match }}: {{ $labels.reason }}."
          description: Its result is safe, and other renders wait behind it. The Match's Rendered condition has the cause.
          runbook: docs/alerts.md#meerkatrenderblocked

      # Nearly full, or over half full and on course to fill within six hours, which is the length of a long match.
      - alert: MeerkatVolumeFilling
        expr: |
          min(
            meerkat_volume_free_bytes / meerkat_volume_size_bytes < 0.05
            or (
              meerkat_volume_free_bytes / meerkat_volume_size_bytes < 0.5
              and predict_linear(meerkat_volume_free_bytes[1h], 6 * 3600) < 0
            )
          )
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: The data volume is filling, and has {{ humanizePercentage $value }} left.
          description: Once it is full, every match refuses moves and waits. Grow it, or move finished matches away.
          runbook: docs/alerts.md#meerkatvolumefilling

      # One machine has no operator, so only one that has been seen can be missed.
      - alert: MeerkatOperatorDown
        expr: count(last_over_time(meerkat_operator_leader[7d])) unless count(meerkat_operator_leader == 1)
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: No meerkat operator is leading.
          description: Live matches go on, but none starts or is rendered, and no lost pod is replaced.
          runbook: docs/alerts.md#meerkatoperatordown

      - alert: MeerkatReconcilesFailing
        expr: max by (controller) (meerkat_reconciles_failing) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The operator's {{ $labels.controller }} controller keeps failing.
          description: Some resource's status is out of date. The operator's log names it, with the cause.
          runbook: docs/alerts.md#meerkatreconcilesfailing

      - alert: MeerkatApiDown
        expr: count(last_over_time(meerkat_api_info[7d])) unless count(meerkat_api_info)
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: meerkat's API does not answer.
          description: In a cluster, outside drivers cannot move, and their clocks stand still. On one machine, matches have stopped.
          runbook: docs/alerts.md#meerkatapidown
