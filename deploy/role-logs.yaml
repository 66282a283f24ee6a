# Added to olmconsole-read, for people who use the console's Logs tab.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: olmconsole-logs
  labels:
    app.kubernetes.io/name: olmconsole
rules:
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
