rule_files: [../../deploy/prometheus/alerts.yaml]
tests:
  - name: only a root cause that is not silenced pages
    interval: 1m
    input_series:
      - {series: 'olmconsole_up', values: 1x20}
      - {series: 'olmconsole_finding{code="a",severity="error",root="true",silenced="false"}', values: 1x20}
      - {series: 'olmconsole_finding{code="b",severity="error",root="false",silenced="false"}', values: 1x20}
      - {series: 'olmconsole_finding{code="c",severity="error",root="true",silenced="true"}', values: 1x20}
    promql_expr_test:
      - expr: count by (alertname, code, severity) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="OlmOperatorBroken",code="a",severity="critical"}', value: 1}
  - name: a flap between two scrapes is told for a while
    interval: 1m
    input_series:
      - {series: 'olmconsole_up', values: 1x30}
      - series: 'olmconsole_finding_resolved_timestamp_seconds{code="condition-name-flapping",silenced="false"}'
        values: 60+0x30
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="OlmLoopOrFlapSeen"}', value: 1}
      - {expr: ALERTS, eval_time: 25m, exp_samples: []}
  - name: a stale view is told
    interval: 1m
    input_series:
      - {series: 'olmconsole_up', values: 1x20}
      - {series: 'olmconsole_stale', values: 1x20}
    promql_expr_test: &blind
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="OlmconsoleBlind"}', value: 1}
  - name: so is an exporter that is gone
    interval: 1m
    input_series: []
    promql_expr_test: *blind
  - name: the finding's namespace is named where the scrape forces its own
    interval: 1m
    input_series:
      - series: >-
          olmconsole_finding{code="a",severity="error",root="true",silenced="false",kind="Subscription",name="etcd",
          namespace="olmconsole",exported_namespace="db"}
        values: 1x20
    alert_rule_test:
      - alertname: OlmOperatorBroken
        eval_time: 15m
        exp_alerts:
          - exp_labels:
              {code: a, severity: critical, root: "true", silenced: "false", kind: Subscription, name: etcd,
               namespace: olmconsole, exported_namespace: db}
            exp_annotations:
              summary: a on Subscription db/etcd
              description: Run `olmconsole check`, or `olmconsole explain a`.
