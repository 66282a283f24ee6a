# Use together with olmconsole-read, for people who run commands that change the cluster. No binding is included.
# Anyone who can create a Subscription can become cluster-admin, so grant this role as carefully as cluster-admin.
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
    resources: [operatorconditions]
    verbs: [patch, delete]
  - apiGroups: [operators.coreos.com]
    resources: [clusterserviceversions/status, installplans/status, subscriptions/status]
    verbs: [patch]
  # Where OwnerReferencesPermissionEnforcement is on, as on OpenShift, an owner reference that blocks deletion needs this.
  - apiGroups: [operators.coreos.com]
    resources: [clusterserviceversions/finalizers, operatorconditions/finalizers, subscriptions/finalizers]
    verbs: [update]
  # For install and apply.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [create]
  # OLM v1. Its revisions are never written.
  - apiGroups: [olm.operatorframework.io]
    resources: [clusterextensions]
    verbs: [create, patch, delete]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [create, patch, delete]
  # A reinstall makes the new CSV their owner, which that admission plugin allows only if you can also delete them.
  # An uninstall deletes them, and its undo creates them again. A failed bundle unpack has a ConfigMap too.
  - apiGroups: [""]
    resources: [configmaps, serviceaccounts, services]
    verbs: [get, create, patch, delete]
  # olmconsole never deletes with cascade, so these are deleted by name after their owners. A restart deletes pods too.
  - apiGroups: [apps]
    resources: [replicasets]
    verbs: [delete]
  - apiGroups: [""]
    resources: [pods]
    verbs: [delete]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [delete]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [delete]
  # Before an upgrade, to see whether OLM would delete a volume claim with the old version.
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [list]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get]
  # Before a reinstall, to see whether a policy would approve its InstallPlan first.
  - apiGroups: [policy.open-cluster-management.io]
    resources: [operatorpolicies]
    verbs: [list]
  # A reinstall and grant-target-rbac give an operator permissions that the user may not have.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles, roles]
    verbs: [create, patch, delete, bind, escalate]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, rolebindings]
    verbs: [create, patch, delete]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [create, patch, delete]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [create, patch, delete]
  # To remove a dead conversion webhook, and a stored version that an upgrade drops.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions, customresourcedefinitions/status]
    verbs: [patch]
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
