# They expect the servers under the job "truearc".
groups:
  - name: truearc
    rules:
      - alert: TrueArcDown
        expr: up{job="truearc"} == 0
        for: 1m
        labels: { severity: critical }
        annotations: { summary: The server does not answer. }

      - alert: TrueArcStalled
        expr: truearc_tick_age_seconds > 2
        for: 15s
        labels: { severity: critical }
        annotations: { summary: A room has stopped ticking. }

      - alert: TrueArcTicksOverrun
        expr: >
          (rate(truearc_tick_overruns_total[5m]) + rate(truearc_ticks_skipped_total[5m]))
          / rate(truearc_room_ticks_total[5m]) > 0.01
        for: 5m
        labels: { severity: warning }
        annotations: { summary: Over 1% of ticks are late. Give it more cores or fewer rooms. }

      - alert: TrueArcSheddingShots
        expr: rate(truearc_shots_refused_total{reason="overloaded"}[2m]) > 0
        for: 3m
        labels: { severity: critical }
        annotations: { summary: An overloaded room is refusing shots. }

      - alert: TrueArcShotsRefused
        expr: >
          sum without (reason) (rate(truearc_shots_refused_total[5m]))
          > 0.05 * rate(truearc_shots_accepted_total[5m])
        for: 10m
        labels: { severity: warning }
        annotations: { summary: Over 5% of shots are refused. See the reasons. }

      - alert: TrueArcTurningPlayersAway
        expr: >
          rate(truearc_dismissals_total{reason="no_room"}[5m]) > 0
          or rate(truearc_drops_total{reason="server_full"}[5m]) > 0
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "A limit on rooms, players or connections is being reached." }

      - alert: TrueArcTokensFail
        expr: >
          sum without (reason)
            (rate(truearc_drops_total{reason=~"token_.*|wrong_address"}[5m])) > 0
          and rate(truearc_joins_total[5m]) == 0
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "Tokens fail and none succeeds. Check the key, address and clocks." }

      - alert: TrueArcLosingDatagrams
        expr: rate(truearc_receive_overflows_total[5m]) + rate(truearc_send_errors_total[5m]) > 1
        for: 5m
        labels: { severity: warning }
        annotations: { summary: The socket's buffers overflow. Raise net.core.rmem_max and wmem_max. }

      - alert: TrueArcSlowLinks
        expr: histogram_quantile(0.9, rate(truearc_round_trip_seconds_bucket[5m])) > 0.256
        for: 10m
        labels: { severity: warning }
        annotations: { summary: A tenth of round trips are longer than the default rewind covers. }

      - alert: TrueArcRecordingFailed
        expr: increase(truearc_recordings_failed_total[15m]) > 0
        labels: { severity: warning }
        annotations: { summary: A recording ended early. Check its disk. }

      - alert: TrueArcLedgerImbalance
        expr: increase(truearc_ledger_imbalances_total[15m]) > 0
        labels: { severity: warning }
        annotations: { summary: Momentum did not balance. Keep the recording and report it. }
