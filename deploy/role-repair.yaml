# Added to olmconsole-read, for people who run fix, dance and runs. Nothing here binds it.
# Whoever can create a Subscription, or escalate, can become cluster-admin: grant this as you would that.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: olmconsole-repair
  labels:
    app.kubernetes.io/name: olmconsole
rules:
  - apiGroups: [operators.coreos.com]
    resources: [catalogsources, clusterserviceversions, installplans, operatorgroups, subscriptions]
    verbs: [create, patch, delete]
  - apiGroups: [operators.coreos.com]
    resources:
      - clusterserviceversions/status
      - installplans/status
      - operatorconditions
      - subscriptions/status
    verbs: [patch]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [create, patch, delete]
  # A dance hands these back to their CSV.
  - apiGroups: [""]
    resources: [serviceaccounts, services]
    verbs: [patch]
  # A rollback deletes the Services that only the newer version had. The undo of an uninstall puts settings back.
  - apiGroups: [""]
    resources: [services]
    verbs: [delete]
  - apiGroups: [""]
    resources: [configmaps, serviceaccounts]
    verbs: [create]
  # An uninstall leaves no APIService or conversion webhook calling nothing, and deletes no volume claim.
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [delete]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, patch]
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [list]
  # Restarts.
  - apiGroups: [""]
    resources: [pods]
    verbs: [delete]
  # A failed bundle unpack is a Job and a ConfigMap. A dance gives the ConfigMaps that it kept to the new CSV.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [delete]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, patch, delete]
  # The dance's bridge, and grant-target-rbac, give an operator permissions that the person may not hold.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles, roles]
    verbs: [create, patch, delete, bind, escalate]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, rolebindings]
    verbs: [create, patch, delete]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [create, delete]
  # What an uninstall has left: a dead conversion webhook, or an APIService.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [patch]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [create, delete]
  # To turn off one of OpenShift's default catalogs.
  - apiGroups: [config.openshift.io]
    resources: [operatorhubs]
    verbs: [get, patch]
  # To verify that the operator keeps its access.
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  # One repair at a time in a namespace.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, patch, delete]
