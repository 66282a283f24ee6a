# For clusters with prometheus-operator, OpenShift among them, where user-workload monitoring must be enabled.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: olmconsole
  namespace: olmconsole
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: olmconsole
  endpoints:
    - port: metrics
      honorLabels: true # OpenShift overrides this, and the alerts allow for that.
