# A Prometheus rule file. With prometheus-operator, these groups are the spec of a PrometheusRule.
# A finding's namespace is in `namespace` when the scrape honours labels, and otherwise in `exported_namespace`.
groups:
  - name: olmconsole
    rules:
      - alert: OlmOperatorBroken
        expr: olmconsole_finding{severity="error",root="true",silenced="false"} == 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.code }} on {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }}"
          description: "Run `olmconsole check`, or `olmconsole explain {{ $labels.code }}`."
      - alert: OlmOperatorNeedsAttention
        expr: olmconsole_finding{severity="warning",root="true",silenced="false"} == 1
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.code }} on {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }}"
          description: "Run `olmconsole check`, or `olmconsole explain {{ $labels.code }}`."
      - alert: OlmLoopOrFlapSeen
        expr: >-
          time() - olmconsole_finding_resolved_timestamp_seconds{code=~"recreate-loop|condition-name-flapping",silenced="false"}
          < 900
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.code }} occurred and then cleared on {{ $labels.kind }} {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.name }}"
          description: "The fault may return. To capture it, run `olmconsole record`."
      - alert: OlmconsoleBlind
        expr: olmconsole_up == 0 or olmconsole_stale == 1 or absent(olmconsole_up)
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "olmconsole has no current view of the cluster, so faults may go unreported"
          description: "Read the exporter's log for the cause."
      - alert: OlmconsoleCannotReadKind
        expr: olmconsole_unread_kind == 1
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "olmconsole cannot read {{ $labels.kind }}: {{ $labels.status }}"
          description: "The checks that need this kind may miss a fault."
