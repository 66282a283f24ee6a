# Added to olmconsole-read, so that upgrade edges and dependencies are read from the catalogs.
#
# A port-forward reaches every port of every pod in the namespace, so grant this with a RoleBinding in each catalog's
# namespace, and not for the whole cluster. Newer API servers ask for create, and older ones for get.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: olmconsole-catalogs
  labels:
    app.kubernetes.io/name: olmconsole
rules:
  - apiGroups: [""]
    resources: [pods/portforward]
    verbs: [get, create]
  # For OLM v1, in catalogd's namespace.
  - apiGroups: [""]
    resources: [services/proxy]
    resourceNames: ["https:catalogd-service:443"]
    verbs: [get]
