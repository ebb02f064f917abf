# For `promtool test rules`: nothing fires for a healthy server, and everything for sick ones.
rule_files: [alerts.yml]

tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="truearc"}', values: 1x20 }
      - { series: truearc_tick_age_seconds, values: 0.02x20 }
      - { series: truearc_room_ticks_total, values: 0+3600x20 }
      - { series: truearc_tick_overruns_total, values: 0+30x20 }
      - { series: truearc_ticks_skipped_total, values: 9x20 }
      - { series: truearc_shots_accepted_total, values: 0+1000x20 }
      - { series: 'truearc_shots_refused_total{reason="overloaded"}', values: 7x20 }
      - { series: 'truearc_shots_refused_total{reason="too_soon"}', values: 0+40x20 }
      - { series: 'truearc_dismissals_total{reason="replaced"}', values: 0+1x20 }
      - { series: 'truearc_drops_total{reason="token_expired"}', values: 0+1x20 }
      - { series: truearc_joins_total, values: 0+5x20 }
      - { series: truearc_receive_overflows_total, values: 0+10x20 }
      - { series: truearc_send_errors_total, values: 0x20 }
      - { series: 'truearc_round_trip_seconds_bucket{le="0.256"}', values: 0+95x20 }
      - { series: 'truearc_round_trip_seconds_bucket{le="0.512"}', values: 0+100x20 }
      - { series: 'truearc_round_trip_seconds_bucket{le="+Inf"}', values: 0+100x20 }
      - { series: truearc_recordings_failed_total, values: 1x20 }
      - { series: truearc_ledger_imbalances_total, values: 0x20 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 20m, exp_samples: [] }

  - interval: 1m
    input_series:
      - { series: 'up{job="truearc"}', values: 0x20 }
      - { series: truearc_tick_age_seconds, values: 3+60x20 }
      - { series: truearc_room_ticks_total, values: 0+3600x20 }
      - { series: truearc_tick_overruns_total, values: 0+30x20 }
      - { series: truearc_ticks_skipped_total, values: 0+10x20 }
      - { series: truearc_shots_accepted_total, values: 0+1000x20 }
      - { series: 'truearc_shots_refused_total{reason="overloaded"}', values: 0+20x20 }
      - { series: 'truearc_shots_refused_total{reason="too_soon"}', values: 0+40x20 }
      - { series: 'truearc_dismissals_total{reason="no_room"}', values: 0+1x20 }
      - { series: 'truearc_drops_total{reason="token_forged"}', values: 0+1x20 }
      - { series: truearc_joins_total, values: 5x20 }
      - { series: truearc_receive_overflows_total, values: 0+100x20 }
      - { series: truearc_send_errors_total, values: 0x20 }
      - { series: 'truearc_round_trip_seconds_bucket{le="0.256"}', values: 0+80x20 }
      - { series: 'truearc_round_trip_seconds_bucket{le="0.512"}', values: 0+100x20 }
      - { series: 'truearc_round_trip_seconds_bucket{le="+Inf"}', values: 0+100x20 }
      - { series: truearc_recordings_failed_total, values: 0x10 1x10 }
      - { series: truearc_ledger_imbalances_total, values: 0x10 1x10 }
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 20m
        exp_samples: [{ labels: "{}", value: 11 }]
